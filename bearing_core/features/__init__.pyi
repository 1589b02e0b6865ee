from .baselines import LogSpectrum as LogSpectrum
from .baselines import Statistics as Statistics
from .baselines import WaveletPackets as WaveletPackets
from .box import BoxCounting as BoxCounting
from .multifractal import Multifractal as Multifractal
from .rms import RMS as RMS
from .stable import AlphaStable as AlphaStable
