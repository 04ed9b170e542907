// One document: its mentions, quotations and entities, and the corrections made to them.
const DOUBTFUL = 50; // per cent
const COLOURS = 10;

class Doc {
  constructor(article) {
    this.article = article;
    this.data = JSON.parse(article.querySelector("script").textContent);
    this.steps = []; // each correction, as the pins that make it
    this.mentions = this.data.mentions.map(([start, end, home, confidence, matched, reasons, ...rivals]) =>
      ({ start, end, home, confidence, matched, reasons, rivals, parts: [], errors: [] }));
    this.quotations = this.data.quotations.map(([start, end, home, confidence, rule]) =>
      ({ start, end, home, confidence, rule, quoted: true, parts: [], errors: [] }));
    this.items = [...this.quotations, ...this.mentions].sort((a, b) => a.start - b.start);
    for (const part of article.querySelectorAll(".text span")) this.itemOf(part).parts.push(part);
    for (const [fault, at, other] of this.data.errors ?? []) this.mentions[at].errors.push({ fault, other });
    for (const chain of this.data.key ?? []) for (const at of chain) this.mentions[at].key = chain;
    this.bySpan = new Map(this.mentions.map((mention) => [`${this.span(mention)}`, mention]));
    this.quotedBySpan = new Map(this.quotations.map((each) => [`${this.span(each)}`, each]));
    this.replay();
  }

  itemOf(part) {
    return "m" in part.dataset ? this.mentions[part.dataset.m] : this.quotations[part.dataset.q];
  }

  span(item) {
    return [item.start, item.end];
  }

  words(item) {
    return this.data.hidden[`${item.start}-${item.end}`] ?? item.parts.map((part) => part.textContent).join("");
  }

  isDoubtful(item) {
    return !item.pinned && item.entity !== null && item.confidence < DOUBTFUL;
  }

  pin(item, entity, scope) {
    return { span: this.span(item), text: this.words(item), entity, scope, checksum: this.data.checksum };
  }

  correct(...pins) {
    this.steps.push(pins);
    this.replay();
  }

  undo() {
    const [pin] = this.steps.pop();
    this.replay();
    return this.pinned(pin);
  }

  pinned(pin) {
    return (pin.scope === "quotation" ? this.quotedBySpan : this.bySpan).get(`${pin.span}`);
  }

  // The page is always its first state with the pins applied, as the resolver applies them.
  replay() {
    const entities = this.data.entities.map(([name, type]) => ({ name, type }));
    for (const item of this.items) Object.assign(item, { entity: entities[item.home] ?? null, pinned: false });
    for (const pin of this.steps.flat()) {
      const item = this.pinned(pin);
      const from = item.entity;
      if (pin.scope === "name") {
        from.name = pin.entity;
        continue;
      }
      const other = this.bySpan.get(`${pin.entity}`);
      if (other === item) entities.push({ name: this.words(item), type: from?.type ?? "" });
      const target = other === item ? entities.at(-1) : other?.entity ?? null;
      const moved = pin.scope === "chain" ? this.items.filter((each) => each.entity === from) : [item];
      for (const each of moved) each.entity = target;
      item.pinned = true;
    }
    for (const entity of entities) Object.assign(entity, { mentions: [], said: 0 });
    for (const mention of this.mentions) mention.entity?.mentions.push(mention);
    for (const quotation of this.quotations) {
      if (quotation.entity?.mentions.length) quotation.entity.said++;
      else quotation.entity = null;
    }
    this.entities = entities.filter((entity) => entity.mentions.length).sort((a, b) => b.mentions.length - a.mentions.length);
    this.colour(entities);
    this.paint();
  }

  // Colours go to the leading characters first, and stay put while the reader corrects.
  colour(entities) {
    const leads = (entity) => entity.mentions.length * (entity.said ? 4 : entity.type === "person" ? 2 : 1);
    this.leading ??= [...this.entities].sort((a, b) => leads(b) - leads(a)).slice(0, COLOURS).map((each) => entities.indexOf(each));
    this.leading.forEach((at, colour) => (entities[at].colour = colour));
    const few = Math.max(3, this.mentions.length / 1000);
    for (const entity of entities) entity.minor = entity.mentions.length < few;
  }

  paint() {
    for (const mention of this.mentions) {
      const { entity, errors } = mention;
      const classes = ["m", !entity && "loose", entity?.minor && "minor", this.isDoubtful(mention) && "doubtful"].filter(Boolean).join(" ");
      const look = `${classes} ${entity?.colour} ${entity?.name}`;
      if (mention.look === look) continue;
      mention.look = look;
      for (const part of mention.parts) {
        part.className = classes;
        part.title = entity?.name ?? "In no chain";
        // A screen reader would hide the mentions within a button.
        part.setAttribute("role", part.querySelector(".m") ? "group" : "button");
        if (entity?.colour === undefined) delete part.dataset.colour;
        else part.dataset.colour = entity.colour;
        if (errors.length) part.dataset.error = errors.map((error) => error.fault).join(" ");
      }
    }
  }
}
