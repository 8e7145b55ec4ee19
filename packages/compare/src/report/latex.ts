/** Renders a document as a LaTeX file with booktabs tables, which pdfLaTeX, XeLaTeX and LuaLaTeX all compile. */
import { blocksWithoutPlots } from "./blocks.ts";
import { printable } from "./characters.ts";
import type { Block, Document, PlotBlock, TableBlock, Text } from "./document.ts";
import { styledRuns } from "./format.ts";
import { CELL_PADDING, PAGE_WIDTH, pageTable } from "./page-table.ts";

const math = (command: string): string => `\\ensuremath{${command}}`;

const GREEK =
  "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma sigma tau upsilon phi chi psi omega";

/** What TeX would act on, join into a ligature or lack in its text fonts. */
const SPELLINGS = new Map<string, string>([
  ...[..."&%$#_{}"].map((character): [string, string] => [character, `\\${character}`]),
  ...[..."[]*'`\""].map((character): [string, string] => [character, `{${character}}`]),
  ...GREEK.split(" ").map((name, place): [string, string] => [
    String.fromCharCode(0x3b1 + place),
    math(name === "o" ? name : `\\${name}`),
  ]),
  ...[..."₀₁₂₃₄₅₆₇₈₉"].map((character, digit): [string, string] => [character, math(`_${digit}`)]),
  ...Object.entries({ "\\": "backslash", "^": "asciicircum", "|": "bar", "<": "less", ">": "greater" }).map(
    ([character, name]): [string, string] => [character, `\\text${name}{}`],
  ),
  ...Object.entries({
    "~": "\\sim",
    "−": "-",
    Δ: "\\Delta",
    Σ: "\\Sigma",
    Λ: "\\Lambda",
    Φ: "\\Phi",
    Ω: "\\Omega",
    "∞": "\\infty",
    "≤": "\\le",
    "≥": "\\ge",
    "≠": "\\ne",
    "≈": "\\approx",
    "→": "\\to",
    "←": "\\leftarrow",
    "⊂": "\\subset",
    "√": "\\surd",
    "′": "'",
    "\u0302": "\\!\\!\\hat{\\phantom{x}}",
  }).map(([character, command]): [string, string] => [character, math(`{${command}}`)]),
]);

/** The characters beyond ASCII that pdfLaTeX sets by itself. */
const LATIN = /[\u00a0-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017e–—‘’“”…†‡•€]/;

function escaped(text: string): string {
  return printable(text)
    .replace(/./gu, (character) => SPELLINGS.get(character) ?? character)
    .replace(/([-,])(?=\1)/g, "$1{}")
    .replace(/(?<=[\p{L}\]}]):(?=\p{L})/gu, ":\\allowbreak{}");
}

const COMMANDS = { italic: "textit", bold: "textbf", code: "texttt" };

function inline(text: Text): string {
  const runs = styledRuns(text).map(({ style, text: run }) =>
    style === "plain" ? escaped(run) : `\\${COMMANDS[style]}{${escaped(run)}}`,
  );
  return runs.join("");
}

function table(block: TableBlock): string {
  const { fontSize, widths, heading, rows } = pageTable(block);
  const columns = widths.map((width, j) => {
    const share = Math.floor((1000 * (width - 2 * CELL_PADDING)) / PAGE_WIDTH) / 1000;
    return `>{\\ragged${block.columns[j].format ? "left" : "right"}\\arraybackslash}p{${share}\\linewidth}`;
  });
  const row = (cells: Text[]): string => `${cells.map(inline).join(" & ")} \\\\`;
  const head = ["\\toprule", row(heading), "\\midrule"];
  return [
    `{\\fontsize{${fontSize}}{${fontSize + 2}}\\selectfont`,
    `\\begin{longtable}{${columns.join("")}}`,
    `\\caption{${inline(block.caption)}} \\\\`,
    ...[...head, "\\endfirsthead", ...head, "\\endhead"],
    ...rows.map(row),
    "\\bottomrule",
    "\\end{longtable}",
    ...(block.footnote
      ? [`\\vspace{-0.7\\LTpost}\\noindent\\textit{Note.} ${inline(block.footnote)}\\par\\bigskip`]
      : []),
    "}",
  ].join("\n");
}

function latexBlock(block: Exclude<Block, PlotBlock>): string {
  switch (block.kind) {
    case "heading":
      return `\\subsection*{${inline(block.text)}}`;
    case "paragraph":
      return inline(block.text);
    case "note":
      return `\\textit{Note.} ${inline(block.text)}`;
    case "table":
      return table(block);
  }
}

/** pdfLaTeX stops at a character that it has no font for, so each such one is shown by its number there. */
function standIns(body: string): string[] {
  const foreign = new Set(body.match(/\P{ASCII}/gu)?.filter((character) => !LATIN.test(character)));
  return [...foreign].map((character) => {
    const code = (character.codePointAt(0) as number).toString(16).toUpperCase().padStart(4, "0");
    return `  \\DeclareUnicodeCharacter{${code}}{{\\scriptsize[U+${code}]}}`;
  });
}

export function renderLatex(document: Document): string {
  const body = [`\\section*{${inline(document.title)}}`, ...blocksWithoutPlots(document).map(latexBlock)].join("\n\n");
  return [
    "\\documentclass[11pt,a4paper]{article}",
    "\\usepackage[margin=1in]{geometry}",
    "\\usepackage{array,booktabs,longtable,iftex}",
    "\\usepackage[labelsep=newline,labelfont=bf,textfont=it,singlelinecheck=false]{caption}",
    "\\ifPDFTeX",
    "  \\usepackage[T1]{fontenc}",
    "  \\IfFileExists{lmodern.sty}{\\usepackage{lmodern}}{}",
    ...standIns(body),
    "\\fi",
    `\\setlength{\\tabcolsep}{${CELL_PADDING}pt}`,
    "\\setlength{\\parindent}{0pt}\\setlength{\\parskip}{6pt}\\setlength{\\emergencystretch}{3em}",
    "\\begin{document}",
    "",
    body,
    "",
    "\\end{document}",
    "",
  ].join("\n");
}
