// The sign-in code follows "#" in the address, which the browser does not send. Only the button's POST carries it.

const form = document.getElementById("phone-sign-in");

function takeCode() {
  const code = location.hash.slice(1);
  form.elements.code.value = code;
  form.hidden = !code;
  document.getElementById("no-code").hidden = Boolean(code);
}

takeCode();
addEventListener("hashchange", takeCode); // a second scan may open in the same tab, with no new page
