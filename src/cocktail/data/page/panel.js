// What the panel says. Users' words only ever go in as text nodes.
const FAULTS = { "missed-mention": "Missed mention", "missed-link": "Missed link", "wrong-link": "Wrong link", edge: "Different edge" };
const KEY_SHOWN = 6; // mentions of the key's chain, on either side

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children.flat().filter((child) => child !== false && child != null));
  return made;
}

function button(label, action, className = "") {
  return Object.assign(element("button", label), { onclick: action, className, type: "button" });
}

function short(words, width = 50) {
  const line = words.replace(/\s+/g, " ").trim();
  return line.length > width ? `${line.slice(0, width - 1)}…` : line;
}

class Describer {
  constructor(text, go) {
    Object.assign(this, { text, go });
  }

  // A mention's number or, for one that is not on the page, its words.
  jump(at) {
    if (typeof at === "string") return `“${short(at)}”`;
    const mention = this.text.mentions[at];
    return button(`“${short(this.text.words(mention))}”`, () => this.go(mention), "jump");
  }

  who(at) {
    const name = this.text.mentions[at]?.entity?.name;
    return name && short(name) !== short(this.text.words(this.text.mentions[at])) ? ` (${short(name)})` : "";
  }

  rule(at) {
    const [name, description] = this.text.data.rules[at];
    return [`${description} `, element("small", `[${name}]`)];
  }

  quotation(item) {
    if (item.pinned) return [element("p", "You set this speaker.")];
    if (!item.entity) return [element("p", "No speaker was found.")];
    return [element("p", `Speaks this, with confidence ${item.confidence}%.`), item.rule >= 0 && element("p", this.rule(item.rule))];
  }

  link(item) {
    const words = `“${short(this.text.words(item))}”`;
    if (item.pinned) return [element("p", `You corrected ${words}.`)];
    if (item.confidence === undefined) return [item.entity?.mentions[0] === item && element("p", `${words} opens the chain.`)];
    const reasons = [];
    for (let at = 0; at < item.reasons.length; at += 2) {
      const weight = item.reasons[at + 1] / 100;
      const side = weight < 0 ? `Against ${weight.toFixed(2)} ` : weight ? `For +${weight.toFixed(2)} ` : "For ";
      reasons.push(element("li", element("b", side), this.rule(item.reasons[at])));
    }
    const rivals = item.rivals.map(([at, confidence, lost]) =>
      element("li", this.jump(at), `${this.who(at)}, ${confidence}%.`, lost >= 0 && [" It scores higher, but lost to: ", ...this.rule(lost)]));
    const doubt = this.text.isDoubtful(item) ? " It is doubtful." : "";
    return [
      element("p", `${words} matches `, this.jump(item.matched), `, with confidence ${item.confidence}%.${doubt}`),
      rivals.length > 0 && element("h3", "Runners-up"),
      element("ul", rivals),
      element("h3", "Why"),
      element("ul", reasons),
    ];
  }

  fault(item, { fault, other }) {
    if (fault === "edge") return ["The key's span is ", this.jump(other), "."];
    if (fault === "missed-mention") return ["The key has it, and it is in no chain here."];
    if (fault === "missed-link") return ["The key joins it to ", this.jump(other), `${this.who(other)}.`];
    const truth = !item.key ? "has no such mention" : this.text.mentions[other]?.key ? "keeps the two apart" : "does not have that mention";
    return ["It was joined to ", this.jump(other), `${this.who(other)}, but the key ${truth}.`];
  }

  errors(item) {
    const notes = item.errors.map((error) => element("p", element("strong", `${FAULTS[error.fault]}. `), this.fault(item, error)));
    if (!item.key) return notes;
    const own = item.key.findIndex((at) => this.text.mentions[at] === item);
    const near = item.key.filter((_, n) => n === 0 || Math.abs(n - own) <= KEY_SHOWN);
    const listed = near.flatMap((at, n) => [n ? ", " : "", this.jump(at)]);
    return [...notes, element("p", `The key's chain (${item.key.length}): `, listed, near.length < item.key.length && ", …")];
  }

  legend() {
    const sample = (label, className, fault) => {
      const made = Object.assign(element("span", label), { className: `sample ${className}` });
      if (fault) made.dataset.error = fault;
      return made;
    };
    const errors = this.text.data.errors;
    const counted = Object.entries(errors ? FAULTS : {}).map(([fault, label]) =>
      sample(`${label}: ${errors.filter((error) => error[0] === fault).length}`, "", fault));
    return [sample(`Under ${DOUBTFUL}% sure`, "doubtful"), ...counted];
  }
}

function help() {
  const keys = [["← →", "mentions"], ["n p", "this entity"], ["d", "doubtful"], ["q", "quotations"], ["e", "errors"], ["/", "search"], ["u", "undo"], ["Esc", "clear"]];
  const listed = keys.flatMap(([key, what]) => [element("kbd", key), `\u00a0${what} `]);
  return [
    element("p", "Select a mention or a quotation, to see why it is whose it is and to correct it."),
    Object.assign(element("p", listed, "(Shift with d, q or e goes back.)"), { className: "keys" }),
  ];
}
