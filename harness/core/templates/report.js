"use strict";

const filters = /** @type {HTMLFormElement} */ (document.getElementById("filters"));

const cases = Array.from(document.querySelectorAll(".case"), (element) => ({
  element,
  text: Array.from(element.querySelectorAll(".name, .rule, .covers"), (part) => part.textContent)
    .join(" ")
    .toLowerCase(),
  verdicts: Array.from(element.querySelectorAll("summary .chip")).flatMap((chip) =>
    chip.textContent.split(", "),
  ),
}));

/** @returns {void} */
function applyFilters() {
  const words = filters.text.value.toLowerCase().split(/\s+/);
  const wanted = filters.verdict.value.split(" ");
  let shown = 0;
  for (const { element, text, verdicts } of cases) {
    const matches =
      words.every((word) => text.includes(word)) &&
      (!filters.suite.value || element.dataset.suite === filters.suite.value) &&
      (!filters.verdict.value || verdicts.some((verdict) => wanted.includes(verdict))) &&
      (!filters.differs.checked || "differs" in element.dataset);
    element.hidden = !matches;
    shown += Number(matches);
  }
  filters.shown.value = `${shown} of ${cases.length} cases`;
}

/**
 * Keeps the filters in the address, so that a view can be passed on.
 * @returns {void}
 */
function filtersChanged() {
  applyFilters();
  const set = Array.from(new FormData(filters)).filter(([, value]) => value);
  history.replaceState(null, "", `#${new URLSearchParams(set)}`);
}

/** @returns {void} */
function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  for (const name of ["text", "suite", "verdict"]) {
    filters[name].value = address.get(name) ?? "";
  }
  filters.differs.checked = address.has("differs");
  applyFilters();
}

filters.addEventListener("input", filtersChanged);
filters.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", readAddress);
for (const item of document.querySelectorAll("#coverage button")) {
  item.addEventListener("click", () => {
    filters.text.value = item.value;
    filtersChanged();
  });
}
readAddress();
