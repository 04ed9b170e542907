// Users' words only ever go in as text nodes.
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function attach(article) {
  const descriptions = JSON.parse(article.dataset.descriptions);
  const text = article.querySelector(".text");
  const details = article.querySelector(".details");
  const mentions = [...text.querySelectorAll(".m")];
  const ofChain = (id) => article.querySelectorAll(`[data-chain="${id}"]`);
  const sameChain = (other) => other.dataset.chain === current?.dataset.chain;
  let current = null;

  function describe(mention) {
    const { chain, rules, confidence, antecedent, others, error } = mention.dataset;
    const entity = article.querySelector(`nav [data-chain="${chain}"] b`);
    const parts = [element("h2", entity ? entity.textContent : "In no chain")];
    if (error) parts.push(element("p", element("strong", error)));
    if (rules) {
      const said = mention.textContent.slice(0, 80);
      const reasons = rules.split(" ").map((name) => element("li", element("b", name), " ", descriptions[name]));
      parts.push(element("p", `“${said}” refers to “${antecedent}”, with confidence ${confidence}.`));
      parts.push(element("ul", ...reasons));
      if (others) parts.push(element("p", `Runners-up: ${others}`));
    }
    for (const [label, direction] of entity ? [["Previous", -1], ["Next", 1]] : []) {
      const button = element("button", label);
      button.addEventListener("click", () => step(direction, sameChain));
      parts.push(button);
    }
    details.replaceChildren(...parts);
  }

  function select(mention) {
    if (!current || !sameChain(mention)) {
      ofChain(current?.dataset.chain).forEach((each) => each.classList.remove("chosen"));
      ofChain(mention.dataset.chain).forEach((each) => each.classList.add("chosen"));
    }
    current?.classList.remove("current");
    current = mention;
    mention.classList.add("current");
    // Only the text is a tab stop: a novel has too many mentions to tab through.
    mention.tabIndex = -1;
    mention.focus({ preventScroll: true });
    mention.scrollIntoView({ block: "nearest" });
    describe(mention);
  }

  function step(direction, wanted = () => true) {
    const count = mentions.length;
    const from = current ? mentions.indexOf(current) : direction > 0 ? -1 : 0;
    for (let moved = 1; moved <= count; moved++) {
      const next = mentions[(from + direction * moved + count) % count];
      if (wanted(next)) return select(next);
    }
  }

  const keys = {
    ArrowRight: () => step(1),
    ArrowLeft: () => step(-1),
    n: () => step(1, sameChain),
    p: () => step(-1, sameChain),
    e: () => step(1, (other) => other.dataset.error),
  };
  article.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(keys, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  });
  article.addEventListener("click", (event) => {
    const mention = event.target.closest(".m");
    const entity = event.target.closest("nav button");
    if (mention) select(mention);
    if (entity) select(text.querySelector(`[data-chain="${entity.dataset.chain}"]`));
  });
}

document.querySelectorAll("article").forEach(attach);
