"use strict";

const filters = /** @type {HTMLFormElement} */ (document.getElementById("filters"));
const grid = /** @type {HTMLElement} */ (document.getElementById("cases"));
const SEARCHED = ".name, .rule, .covers, .defect, .reason, .cause, .bug";
/** @type {Record<string, string>} The letters of `data-changes`. */
const CHANGES = { W: "worse", B: "better", X: "another defect", b: "behaves differently", o: "one side only" };
/** @type {number[]} */
const ALL_COLUMNS = Array.from({ length: filters.from.length - 1 }, (_, column) => column);

const cases = Array.from(grid.querySelectorAll(".case"), (element) => ({
  element,
  name: element.querySelector(".name").textContent,
  texts: Array.from(element.querySelectorAll(SEARCHED), (part) => ({ part, text: part.textContent.toLowerCase() })),
  covers: /** @type {string[]} */ (JSON.parse(element.dataset.covers)),
  cells: Array.from(element.querySelectorAll(".cell")),
  mark: element.querySelector(".change"),
}));

/**
 * @typedef {object} Choice
 * @property {number[]} columns The JDKs to show.
 * @property {number[] | null} pair The two to compare.
 */

/** @returns {Choice} */
function chosenJdks() {
  const [only, from, to] = [filters.jdk, filters.from, filters.to].map((choice) => choice.selectedIndex - 1);
  if (only >= 0) return { columns: [only], pair: null };
  if (from < 0 || to < 0) return { columns: ALL_COLUMNS, pair: null };
  return from === to ? { columns: [from], pair: null } : { columns: [from, to], pair: [from, to] };
}

/**
 * @param {string} list Columns, parted by spaces.
 * @param {number[]} columns
 * @returns {boolean}
 */
function namesAny(list, columns) {
  return list.split(" ").some((column) => columns.includes(Number(column)));
}

/**
 * @param {Iterable<HTMLElement>} cells
 * @param {number[]} columns
 * @returns {HTMLElement[]} Those that stay.
 */
function showColumns(cells, columns) {
  return Array.from(cells).filter((cell, column) => {
    cell.hidden = !columns.includes(column);
    cell.style.order = String(1 + columns.indexOf(column));
    return !cell.hidden;
  });
}

/**
 * Hides all that belongs to other JDKs, and marks the lines in which these differ.
 * @param {number[]} columns
 * @returns {void}
 */
function showParts(columns) {
  for (const part of grid.querySelectorAll("[data-columns]")) {
    part.hidden = !namesAny(part.dataset.columns, columns);
  }
  for (const lines of grid.querySelectorAll("[data-differs-from]")) {
    lines.classList.toggle("differs", namesAny(lines.dataset.differsFrom, columns));
  }
}

/**
 * @param {number[]} columns
 * @param {number[] | null} pair
 * @returns {void}
 */
function showDefects(columns, pair) {
  const section = document.getElementById("defects");
  if (!section) return;
  showColumns(section.querySelectorAll("thead .cell"), columns);
  /** @type {string[]} */
  const changes = [];
  for (const row of section.querySelectorAll("tbody tr")) {
    const cells = row.querySelectorAll(".cell");
    const answers = pair?.map((column) => cells[column].dataset.has).join();
    const mark = row.querySelector(".change");
    mark.textContent = mark.dataset.change = { "false,true": "worse", "true,false": "better" }[answers] ?? "";
    row.hidden = !showColumns(cells, columns).some((cell) => cell.dataset.has === "true");
    if (!row.hidden) changes.push(mark.textContent);
  }
  const tally = ["worse", "better"].map((change) => `, ${changes.filter((it) => it === change).length} ${change}`);
  const total = `${changes.length} defect${changes.length === 1 ? "" : "s"}`;
  section.querySelector("#balance").textContent = total + (pair ? tally.join("") : "");
}

/** @returns {void} */
function applyFilters() {
  const words = filters.text.value.toLowerCase().split(/\s+/).filter(Boolean);
  const wanted = filters.verdict.value.split(" ");
  const { columns, pair } = chosenJdks();
  /** @type {string[]} */
  const shown = [];
  grid.style.setProperty("--jdks", String(showColumns(grid.querySelectorAll("#heading .cell"), columns).length || 1));
  showParts(columns);
  showDefects(columns, pair);
  for (const { element, texts, covers, cells, mark } of cases) {
    /** @type {(from: number, to: number) => string} */
    const change = (from, to) => element.dataset.changes[from * ALL_COLUMNS.length + to] ?? "-";
    const letter = pair ? change(pair[0], pair[1]) : "";
    const verdicts = showColumns(cells, columns).flatMap((cell) => cell.textContent.split(", "));
    mark.textContent = mark.dataset.change = CHANGES[letter] ?? "";
    /** @type {(word: string) => boolean} */
    const mentions = (word) => texts.some(({ part, text }) => text.includes(word) && !part.closest("[data-columns][hidden]"));
    element.hidden = !(
      verdicts.some((verdict) => verdict !== "no result") &&
      words.every(mentions) &&
      (!filters.suite.value || element.dataset.suite === filters.suite.value) &&
      (!filters.verdict.value || verdicts.some((verdict) => wanted.includes(verdict))) &&
      (!filters.covers.value || covers.includes(filters.covers.value)) &&
      (!filters.differs.checked || columns.some((from) => columns.some((to) => "WBXb".includes(change(from, to)))))
    );
    if (!element.hidden) shown.push(letter);
  }
  for (const group of grid.querySelectorAll(".group")) {
    group.hidden = !group.querySelector(".case:not([hidden])");
  }
  const tally = ["W", "B"].map((letter) => `, ${shown.filter((it) => it === letter || it === "X").length} ${CHANGES[letter]}`);
  filters.shown.value = `${shown.length} of ${cases.length} cases${pair ? tally.join("") : ""}`;
}

/**
 * Keeps the filters in the address, so that a view can be passed on.
 * @param {EventTarget | null} changed
 * @returns {void}
 */
function filtersChanged(changed) {
  if (changed === filters.jdk) {
    filters.from.value = filters.to.value = "";
    filters.differs.checked = false;
  } else if ([filters.from, filters.to, filters.differs].includes(changed)) {
    filters.jdk.value = "";
  }
  applyFilters();
  const set = Array.from(new FormData(filters)).filter(([, value]) => value);
  history.replaceState(null, "", `#${new URLSearchParams(set)}`);
}

/** @returns {void} */
function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1) || filters.dataset.start);
  for (const name of ["text", "suite", "verdict", "covers", "jdk", "from", "to"]) {
    filters[name].value = address.get(name) ?? "";
    filters[name].value ||= "";
  }
  filters.differs.checked = address.has("differs");
  applyFilters();
  const named = cases.find(({ name }) => name === address.get("case"))?.element;
  if (named) {
    named.open = true;
    named.querySelector("summary").focus();
    named.scrollIntoView();
  } else if (location.hash.length > 1) {
    grid.scrollIntoView();
  }
}

/**
 * The line is selected too, for a browser that keeps its clipboard from the page.
 * @param {HTMLElement} button
 * @returns {Promise<void>}
 */
async function copyLine(button) {
  const line = button.previousElementSibling;
  getSelection().selectAllChildren(line);
  await navigator.clipboard.writeText(line.textContent);
  button.textContent = "Copied";
}

/**
 * @param {MouseEvent} event
 * @returns {void}
 */
function clicked(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (target.matches(".copy")) {
    copyLine(target);
  } else if (target.matches(".unfold")) {
    target.nextElementSibling.hidden = false;
    target.closest("pre").focus();
    target.remove();
  } else if (target.matches("#to-cases")) {
    event.preventDefault();
    filters.text.focus();
  } else if (target.matches("#coverage button")) {
    filters.text.value = filters.suite.value = filters.verdict.value = "";
    filters.differs.checked = false;
    filters.covers.value = target.value;
    filtersChanged(filters.covers);
    filters.covers.focus();
  }
}

filters.addEventListener("input", (event) => filtersChanged(event.target));
filters.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", readAddress);
addEventListener("click", clicked);
readAddress();
