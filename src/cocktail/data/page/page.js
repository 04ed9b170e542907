// Selecting, moving about, correcting and saving.
const LISTED = 300; // rows; the search finds the rest
const $ = (id) => document.getElementById(id);
const panel = document.querySelector("aside");
const details = panel.querySelector(".details");
const articles = [...document.querySelectorAll("article")];
const texts = new Map(); // a document is read when it is first opened
let text, describer;
let current = null; // the selected mention or quotation
let chosen = null; // the highlighted entity
let choosing = null; // what to do with the entity that the reader picks next
let marked = [];
let unsaved = false;

function openDocument(number) {
  const article = articles[number];
  articles.forEach((each) => (each.hidden = each !== article));
  if (!texts.has(article)) texts.set(article, new Doc(article));
  text = texts.get(article);
  describer = new Describer(text, select);
  article.querySelector(".legend").replaceChildren(...describer.legend());
  for (const option of panel.querySelectorAll("option[value=errors]")) option.hidden = option.disabled = !text.data.errors;
  $("index").querySelectorAll("a").forEach((link, n) => link.toggleAttribute("aria-current", n === number));
  $("index").querySelector("summary").textContent = `Document ${number + 1} of ${articles.length}`;
  clear();
}

function route(among) {
  if (among === "entity") return current?.quoted ? text.quotations.filter((q) => q.entity === chosen) : chosen?.mentions ?? text.mentions;
  if (among === "doubtful") return text.items.filter((item) => text.isDoubtful(item));
  if (among === "errors") return text.mentions.filter((mention) => mention.errors.length);
  return text[among];
}

// The first of some items that has not scrolled off the top.
function firstInView(items) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle].parts[0].getBoundingClientRect().top < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

function step(direction, among = $("among").value) {
  if (among === "errors" && !text.data.errors) return;
  $("among").value = among;
  const items = route(among);
  if (!items.length) return show();
  const own = items.indexOf(current);
  const passed = current ? items.filter((item) => item.start < current.start).length : firstInView(items);
  const next = own >= 0 ? own + direction : passed - (direction < 0);
  select(items[(next + items.length) % items.length]);
}

function select(item, scroll = true) {
  [current, chosen, choosing] = [item, item.entity, null];
  show();
  if (!scroll) return;
  const [part] = item.parts;
  part.tabIndex = -1; // a novel has too many mentions to tab through
  if (document.activeElement?.closest("#tools") === null) part.focus({ preventScroll: true });
  part.scrollIntoView({ block: "nearest" });
}

function choose(entity) {
  if (choosing) return choosing.pick(entity);
  [current, chosen] = [null, entity];
  $("among").value = "entity";
  show();
}

function clear() {
  [current, chosen] = choosing ? [current, chosen] : [null, null];
  choosing = null;
  showLists(false);
  show();
}

function showLists(shown) {
  panel.classList.toggle("listing", shown);
  $("lists").setAttribute("aria-pressed", shown);
}

function correct(item, ...pins) {
  text.correct(...pins);
  unsaved = true;
  $("search").value = "";
  showLists(false);
  const kept = current !== null;
  select(item, false);
  if (!kept) choose(item.entity);
}

function ask(prompt, pick, ...more) {
  choosing = { prompt, pick, more };
  $("listed").value = "entities";
  showLists(true);
  show();
}

function actions() {
  const item = current;
  const spanOf = (entity) => text.span(entity.mentions[0]);
  if (item?.quoted) {
    const set = (to) => correct(item, text.pin(item, to, "quotation"));
    return [button("Change speaker", () => ask("Who speaks it?", (entity) => set(spanOf(entity)))), item.entity && button("No speaker", () => set("none"))];
  }
  const move = (to) => correct(item, text.pin(item, to, "mention"));
  const moveTo = (entity) => (entity === item.entity ? clear() : move(spanOf(entity)));
  const merge = (entity) => {
    if (entity === chosen) return clear();
    const [first] = chosen.mentions;
    correct(item ?? first, text.pin(first, spanOf(entity), "chain"), text.pin(first, entity.name, "name"));
  };
  return [
    item && button("Move", () => ask(`Whose is “${short(text.words(item))}”?`, moveTo, button("A new entity", () => move(text.span(item))))),
    item?.entity && button("Detach", () => move("none")),
    chosen && button("Merge", () => ask(`Merge all of ${short(chosen.name)} into which?`, merge)),
    chosen && button("Rename", rename),
  ];
}

function rename() {
  const [first] = chosen.mentions;
  const field = Object.assign(element("input"), { value: chosen.name, ariaLabel: "New name" });
  const done = () => {
    const name = field.value.trim();
    const usable = !["", "none"].includes(name.toLowerCase().replace(/[\s.]/g, ""));
    field.setCustomValidity(usable ? "" : "That cannot be a name.");
    if (field.reportValidity()) correct(current ?? first, text.pin(first, name, "name"));
  };
  field.addEventListener("keydown", (event) => event.key === "Enter" && done());
  details.querySelector(".actions").replaceChildren(field, button("Set name", done), button("Cancel", show));
  field.focus();
  field.select();
}

function describe() {
  const row = (buttons) => Object.assign(element("p", buttons), { className: "actions" });
  if (choosing) {
    const how = element("p", "Pick an entity in the list, or one of its mentions in the text.");
    return [element("h2", choosing.prompt), row([...choosing.more, button("Cancel", clear)]), how];
  }
  if (!current && !chosen) return help();
  const parts = [element("h2", chosen ? short(chosen.name, 80) : current.quoted ? "Nobody known" : "In no chain"), row(actions())];
  if (!current) return [...parts, element("p", `${summary(chosen)}. Next and Previous go on from where you are.`)];
  return [...parts, ...describer.errors(current), ...(current.quoted ? describer.quotation(current) : describer.link(current))];
}

function summary(entity) {
  const counted = (count, noun) => count > 0 && `${count} ${noun}${count > 1 ? "s" : ""}`;
  return [entity.type, counted(entity.mentions.length, "mention"), counted(entity.said, "quotation")].filter(Boolean).join(" · ");
}

function show() {
  for (const part of marked) part.classList.remove("chosen", "current", "matched");
  const matched = current && !current.pinned && text.mentions[current.matched];
  const marks = { chosen: chosen?.mentions ?? [], current: [current], matched: [matched] };
  marked = Object.entries(marks).flatMap(([name, items]) => {
    const parts = items.flatMap((item) => item?.parts ?? []);
    parts.forEach((part) => part.classList.add(name));
    return parts;
  });
  panel.classList.toggle("choosing", choosing !== null);
  details.replaceChildren(...describe().filter(Boolean));
  details.scrollTop = 0;
  const items = route($("among").value);
  $("place").value = `${items.indexOf(current) + 1 || "–"} of ${items.length}`;
  $("undo").disabled = !text.steps.length;
  $("save").disabled = ![...texts.values()].some((each) => each.steps.length);
  list();
}

function list() {
  const errors = $("listed").value === "errors" && text.data.errors;
  const wanted = $("search").value.trim().toLowerCase();
  const has = (words) => words.toLowerCase().includes(wanted);
  const label = ([fault, at]) => [FAULTS[fault], `“${short(text.words(text.mentions[at]))}”`];
  // A character is found by any of their names.
  const named = (entity) => has(entity.name) || entity.mentions.some((mention) => has(short(text.words(mention), 30)));
  const all = errors || text.entities;
  const kept = all.filter((each) => (errors ? has(label(each).join(" ")) : wanted ? named(each) : !($("major").checked && each.minor)));
  const focused = [...$("list").children].findIndex((row) => row.contains(document.activeElement));
  $("list").replaceChildren(...kept.slice(0, LISTED).map((each) => {
    const [title, note] = errors ? label(each) : [short(each.name), summary(each)];
    const made = button([element("b", title), " ", element("small", note)], () => {
      if (!errors) return choose(each);
      showLists(false);
      $("among").value = "errors";
      select(text.mentions[each[1]]);
    });
    if (each.colour !== undefined) made.dataset.colour = each.colour;
    made.setAttribute("aria-pressed", errors ? text.mentions[each[1]] === current : each === chosen);
    return element("li", made);
  }));
  $("list").children[focused]?.firstChild.focus({ preventScroll: true });
  $("shown").value = `${Math.min(kept.length, LISTED)} of ${all.length} listed`;
  document.body.classList.toggle("hide-minor", $("major").checked);
}

function undo() {
  if (text.steps.length) select(text.undo());
}

// The hints that the page was made with, then the reader's pins.
function hints() {
  const all = articles.map((article) => texts.get(article) ?? { data: JSON.parse(article.querySelector("script").textContent), steps: [] });
  const earlier = [...new Set(all.map(({ data }) => JSON.stringify(data.hints.pins ?? [])))].flatMap((pins) => JSON.parse(pins));
  const own = all.flatMap(({ data, steps }) => steps.flat().map((pin) => (all.length > 1 ? { ...pin, document: data.id } : pin)));
  return { version: 2, ...all[0].data.hints, pins: [...earlier, ...own] };
}

function save() {
  const file = new Blob([`${JSON.stringify(hints(), null, 1)}\n`], { type: "application/json" });
  Object.assign(element("a"), { href: URL.createObjectURL(file), download: "hints.json" }).click();
  unsaved = false;
}

const keys = {
  ArrowRight: () => step(1, "mentions"), ArrowLeft: () => step(-1, "mentions"),
  n: () => step(1, "entity"), p: () => step(-1, "entity"),
  d: () => step(1, "doubtful"), D: () => step(-1, "doubtful"),
  q: () => step(1, "quotations"), Q: () => step(-1, "quotations"),
  e: () => step(1, "errors"), E: () => step(-1, "errors"),
  "/": () => (showLists(true), $("search").focus()), u: undo, Escape: clear,
};

function attach() {
  document.addEventListener("keydown", (event) => {
    const typing = event.target.matches("select, input:not([type=checkbox])");
    if (!Object.hasOwn(keys, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (typing && event.key !== "Escape") return;
    if (typing) event.target.blur();
    event.preventDefault();
    keys[event.key]();
  });
  document.addEventListener("click", (event) => {
    const part = event.target.closest(".text span");
    const item = part && text.itemOf(part);
    if (item && choosing) return item.entity && choosing.pick(item.entity);
    if (!item) return;
    showLists(false);
    $("among").value = "entity";
    select(item, !item.quoted);
  });
  const clicks = { previous: () => step(-1), next: () => step(1), clear, undo, save, lists: () => showLists(!panel.classList.contains("listing")) };
  for (const [id, action] of Object.entries(clicks)) $(id).onclick = action;
  for (const id of ["listed", "search", "major"]) $(id).oninput = list;
  $("among").onchange = show;
  addEventListener("beforeunload", (event) => unsaved && $("save").disabled === false && event.preventDefault());
  $("index").hidden = articles.length < 2;
  $("index").open = true;
  $("index").querySelector("ol").replaceChildren(...articles.map((article, number) => {
    const link = Object.assign(element("a", article.querySelector("h1").textContent), { href: "#" });
    link.onclick = (event) => (event.preventDefault(), (choosing = null), openDocument(number));
    return element("li", link);
  }));
  openDocument(0);
}

if (articles.length) attach();
else panel.hidden = true;
