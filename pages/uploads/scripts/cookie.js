// The secret that finds this browser's work again. Having no end date, the cookie goes when the browser is quit.
export default function ({ data: { name, secret } }) {
  const secure = location.protocol === "https:" ? "; Secure" : "";
  document.cookie = `${name}=${secret}; Path=${new URL(".", location).pathname}; SameSite=Strict${secure}`;
}
