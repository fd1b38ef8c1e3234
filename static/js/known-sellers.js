// Completes a seller's name. Picking one brings its business number and account, unless a person gave those.

const PAUSE_MS = 150;

function setUp(list) {
  const { merchant, business_number: number, account } = list.closest("form").elements;
  const known = new Map();
  // What a fresh form shows came with its name, as a copy's number does, and goes if the name is changed.
  const isFresh = "fresh" in list.dataset;
  const firstAccount = account.value;
  let broughtNumber = isFresh ? number.value : "";
  let isAccountChosen = "keepsAccount" in list.dataset || (!isFresh && firstAccount !== "");
  let timer;

  function follow() {
    const seller = known.get(merchant.value);
    if (!number.value || number.value === broughtNumber) {
      number.value = seller?.business_number ?? "";
      broughtNumber = number.value;
    }
    if (!isAccountChosen) {
      const isOffered = [...account.options].some((option) => option.value === seller?.account);
      account.value = isOffered ? seller.account : firstAccount;
    }
  }

  async function offer() {
    const text = merchant.value;
    const response = await fetch(`${list.dataset.knownSellers}?${new URLSearchParams({ q: text })}`);
    if (!response.ok || response.redirected || text !== merchant.value) return;
    const { sellers } = await response.json();
    for (const seller of sellers) known.set(seller.merchant, seller);
    list.replaceChildren(...sellers.map((seller) => new Option("", seller.merchant)));
    follow();
  }

  merchant.setAttribute("list", list.id);
  account.addEventListener("change", () => (isAccountChosen = true));
  merchant.addEventListener("input", () => {
    follow();
    clearTimeout(timer);
    // Completing is a help only, so the form works on without a connection.
    timer = setTimeout(() => offer().catch(() => {}), PAUSE_MS);
  });
}

document.querySelectorAll("[data-known-sellers]").forEach(setUp);
