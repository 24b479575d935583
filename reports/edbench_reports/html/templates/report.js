"use strict";
const form = document.getElementById("limits");

// What was not measured is not assumed to fit.
function fits(row, name) {
  const limit = form.elements[name].value;
  return limit === "" || Number(row.dataset[name]) <= Number(limit) * 1024;
}

function answer(section) {
  const op = form.elements.op.value;
  const candidates = [];
  for (const row of section.querySelectorAll("tbody tr")) {
    const safe = row.dataset.safe === "1";
    row.hidden = !fits(row, "flash") || !fits(row, "stack") || (form.elements.safe.checked && !safe);
    row.classList.remove("best");
    if (!row.hidden && safe && row.dataset[op]) {
      const [low, cost, high] = row.dataset[op].split(" ").map(Number);
      candidates.push({ row, low, cost, high });
    }
  }
  const [best, ...rest] = candidates.sort((a, b) => a.cost - b.cost);
  if (!best) {
    return "No implementation is known to be safe and to fit.";
  }
  best.row.classList.add("best");
  const overlapping = rest.filter((other) => other.low <= best.high);
  // As Ratio.resolved has it.
  const isNarrow = (other) => other.high * best.high <= 1.1 * other.low * best.low;
  const names = (others) => others.map((other) => other.row.dataset.name).join(", ");
  const tied = names(overlapping.filter(isNarrow));
  const undecided = names(overlapping.filter((other) => !isNarrow(other)));
  let ending = tied ? `, within the noise of ${tied}.` : ".";
  ending += undecided ? ` Not resolved against ${undecided}.` : "";
  return `The fastest safe one that fits, at ${op}: ${best.row.dataset.name}${ending}`;
}

function update() {
  for (const section of document.querySelectorAll(".machine")) {
    section.querySelector(".answer").textContent = answer(section);
  }
}

if (form) {
  form.hidden = false;
  form.addEventListener("input", update);
  form.addEventListener("submit", (event) => event.preventDefault());
  update();
}

// Figures sort by the number that they start with. A cell without one goes last, either way.
function sortBy(heading) {
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const table = heading.closest("table");
  const text = (row) => row.cells[heading.cellIndex].textContent;
  const number = (row) => parseFloat(text(row).replace(/[,≈▲]/g, "").replace("▽", " -"));
  const byFigure = (a, b) =>
    isNaN(number(a)) - isNaN(number(b)) || direction * (number(a) - number(b)) || 0;
  const byText = (a, b) => direction * text(a).localeCompare(text(b), "en", { numeric: true });
  for (const body of table.tBodies) {
    const labels = [...body.rows].map((row) => row.cells[0].textContent);
    body.append(...[...body.rows].sort(heading.classList.contains("figure") ? byFigure : byText));
    // A group's first column names the whole group, so it stays where it is.
    if (table.classList.contains("grouped")) {
      labels.forEach((label, index) => (body.rows[index].cells[0].textContent = label));
    }
  }
  for (const other of heading.parentElement.cells) {
    other.removeAttribute("aria-sort");
  }
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
}

for (const heading of document.querySelectorAll("th:not(.grouped th:first-child)")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  button.addEventListener("click", () => sortBy(heading));
  heading.append(button);
}
