// Streamlit's links to other pages have no query, so a page opened in a new tab would lose the settings.
export default function ({ data: query }) {
  const complete = () => {
    for (const link of document.querySelectorAll('a[data-testid="stTopNavLink"], a[data-testid="stTopNavDropdownLink"], a[data-testid="stSidebarNavLink"]')) {
      if (link.search !== `?${query}`) link.search = query;
    }
  };
  const observer = new MutationObserver(complete);
  window.linkObserver?.disconnect();
  window.linkObserver = observer;
  observer.observe(document.body, { childList: true, subtree: true });
  complete();
}
