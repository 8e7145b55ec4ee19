import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { readTable } from "../../src/index.ts";
import { cells, contents, noteCodes, numbers, refusal } from "./helpers.ts";

/** A cell is a number, text, null, or `{ xml }` for what follows its address. */
function sheetXml(rows) {
  const body = (cell) =>
    cell.xml ?? (typeof cell === "number" ? `><v>${cell}</v>` : ` t="inlineStr"><is><t>${cell}</t></is>`);
  const cellXml = (cell, column, row) => (cell === null ? "" : `<c r="${"ABCDE"[column]}${row + 1}"${body(cell)}</c>`);
  const rowXml = (row, index) =>
    `<row r="${index + 1}">${row.map((cell, at) => cellXml(cell, at, index)).join("")}</row>`;
  return rows.map(rowXml).join("");
}

/** Sheets by name, each as rows or as XML. */
function workbook(sheets, level = 1, { settings = "", after = "" } = {}) {
  const each = (write) => Object.keys(sheets).map((name, index) => write(name, index + 1));
  const type = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const office = "application/vnd.openxmlformats-officedocument.spreadsheetml";
  const listed = each(
    (name, id) =>
      `<sheet name="${name}" sheetId="${id}" ${name === "Hidden" ? 'state="hidden" ' : ""}r:id="rId${id}"/>`,
  );
  const links = each((_, id) => `<Relationship Id="rId${id}" Type="${type}/worksheet" Target="worksheets/${id}.xml"/>`);
  const parts = [
    [
      "xl/workbook.xml",
      `<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="${type}"><sheets>${listed.join("")}</sheets>${settings}</workbook>`,
    ],
    [
      "[Content_Types].xml",
      `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"><Override PartName="/xl/workbook.xml" ContentType="${office}.sheet.main+xml"/><Override PartName="/xl/styles.xml" ContentType="${office}.styles+xml"/></Types>`,
    ],
    [
      "xl/styles.xml",
      '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="21"/></cellXfs></styleSheet>',
    ],
    ["xl/_rels/workbook.xml.rels", `<Relationships>${links.join("")}</Relationships>`],
    ...each((name, id) => [
      `xl/worksheets/${id}.xml`,
      `<worksheet><sheetData>${Array.isArray(sheets[name]) ? sheetXml(sheets[name]) : sheets[name]}</sheetData>${after}</worksheet>`,
    ]),
  ];
  return Buffer.from(zipSync(Object.fromEntries(parts.map(([path, xml]) => [path, strToU8(xml)])), { level }));
}

const rows = [
  ["x", "g"],
  [1.5, "a"],
  [2.5, "b"],
  [3.5, "a"],
];
const expected = { x: [1.5, 2.5, 3.5], g: ["a", "b", "a"] };

test("the table is found below a title, right of an empty column and around an empty row", async () => {
  const shifted = [["Results"], [], ...rows.slice(0, 2), [], ...rows.slice(2)].map((row) => [null, ...row]);
  const table = await readTable(workbook({ Data: shifted }));
  expect(contents(table)).toEqual(expected);
  expect(table.rowName(1)).toBe("row 2 (row 6 of the sheet)");
});

test("the sheet is the one named, or else the first with the data, which is said", async () => {
  const book = workbook({ Notes: [["Read me"]], First: rows, 2: [["y"], [7]] });
  const chosen = await readTable(book);
  expect(contents(chosen)).toEqual(expected);
  expect(noteCodes(chosen)).toEqual(["sheet-chosen"]);
  expect(numbers(await readTable(book, { columns: ["y"] }), "y")).toEqual([7]);
  for (const sheet of ["first", 3, "3"]) expect(contents(await readTable(book, { sheet }))).toEqual(expected);
  expect(await refusal(() => readTable(book, { sheet: "Last" }))).toMatch(/^unknown-sheet.*"Notes", "First"/);
});

test("numbers stored as text are numbers, and a spreadsheet error is not silently missing", async () => {
  const read = (cell) => readTable(workbook({ Data: [...rows, [cell, "b"]] }));
  expect(cells(await read(" 4.5"), "x").at(-1)).toBe(4.5);
  const table = await read({ xml: ' t="e"><f>1/0</f><v>#DIV/0!</v>' });
  expect(await refusal(() => numbers(table, "x"))).toMatch(/"#DIV\/0!" in row 4/);
});

test("a changed digit is caught by the checksum", async () => {
  const book = workbook({ Data: rows }, 0);
  book.write("9", book.indexOf("2.5"));
  expect(await refusal(() => readTable(book))).toMatch(/^corrupt-file.*checksum/);
});

test("a workbook that would fill memory is refused unparsed", async () => {
  for (const far of ['<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>', '<row r="999999999"/>']) {
    expect(await refusal(() => readTable(workbook({ Data: sheetXml(rows) + far })))).toMatch(/^too-large/);
  }
  const book = workbook({ Data: rows }, 0);
  book.writeUInt32LE(2 ** 30, book.lastIndexOf("PK\x01\x02") + 24);
  expect(await refusal(() => readTable(book))).toMatch(/^too-large.*200 MB/);
});

test("formatting that runs to the corner of the sheet is no obstacle", async () => {
  const styled = '<row r="100000"><c r="XFD100000" s="1"/></row>';
  expect(contents(await readTable(workbook({ Data: sheetXml(rows) + styled })))).toEqual(expected);
});

test("an empty workbook is refused", async () => {
  expect(await refusal(() => readTable(workbook({ Data: [] })))).toMatch(/^empty-data/);
});

test("a hidden sheet is read only by name", async () => {
  const book = workbook({ Hidden: [rows[0], [9, "z"], [9, "z"]], Data: rows });
  expect(contents(await readTable(book, { columns: ["x", "g"] }))).toEqual(expected);
  expect(numbers(await readTable(book, { sheet: "hidden" }), "x")).toEqual([9, 9]);
});

test("a merged cell's value holds for all its rows, and a merged title stays a title", async () => {
  const after = '<mergeCells><mergeCell ref="A1:B1"/><mergeCell ref="B3:B4"/></mergeCells>';
  const book = workbook({ Data: [["Results"], rows[0], rows[1], [2.5], [3.5, "b"]] }, 1, { after });
  expect(contents(await readTable(book))).toEqual({ x: expected.x, g: ["a", "a", "b"] });
});

test.each([
  ["><f>1+1</f>", ""],
  ["><f>1+1</f><v></v>", ""],
  ["><f>1+1</f><v>0</v>", '<calcPr fullCalcOnLoad="1"/>'],
])("the uncalculated formula %s refuses its column alone", async (xml, settings) => {
  const table = await readTable(workbook({ Data: [...rows, [{ xml }, "b"]] }, 1, { settings }));
  expect(await refusal(() => table.column("x"))).toMatch(/never calculated in row 5/);
  expect(cells(table, "g")).toHaveLength(4);
});

test("dates follow the workbook's own origin, and text and long identifiers stay whole", async () => {
  const row = (id) => [
    { xml: ' s="1"><v>1</v>' },
    { xml: ' s="2"><v>0.5</v>' },
    "<![CDATA[a&b]]>",
    { xml: `><v>${id}</v>` },
  ];
  const ids = ["9007199254740992", "9007199254740993"];
  const book = workbook({ Data: [["day", "time", "text", "id"], ...ids.map(row)] }, 1, {
    settings: '<workbookPr date1904="true"/>',
  });
  const table = await readTable(book, { factor: ["id"] });
  expect(["day", "time", "text"].map((name) => cells(table, name)[0])).toEqual(["1904-01-02", "12:00:00", "a&b"]);
  expect(cells(table, "id")).toEqual(ids);
});
