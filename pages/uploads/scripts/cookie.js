// What finds this browser's work again. Having no end date, the cookie goes when the browser is quit.
export default function ({ data: { name, value } }) {
  const secure = location.protocol === "https:" ? "; Secure" : "";
  document.cookie = `${name}=${value}; Path=${new URL(".", location).pathname}; SameSite=Strict${secure}`;
}
