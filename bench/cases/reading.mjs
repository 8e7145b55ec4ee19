// The memory that reading a long CSV file takes, when three of its eight columns are in use.
import { appendFileSync, readFileSync } from "node:fs";
import { writeCsv } from "../support/files.mjs";
import { clusteredData } from "../support/synthetic.mjs";
import { timeProgram } from "../support/time.mjs";

function peakMemory({ tiny }) {
  const path = writeCsv(clusteredData(10_000, 200, 6));
  const text = readFileSync(path);
  const rows = text.subarray(text.indexOf("\n") + 1);
  for (let size = text.length; size < (tiny ? 1e6 : 1e9); size += rows.length) appendFileSync(path, rows);
  const script = `import { createReadStream } from "node:fs";
    import { readTable } from "${new URL("../../dist/node/index.js", import.meta.url)}";
    const table = await readTable(createReadStream(process.argv[1]), { columns: ["y", "x1", "g"] });
    console.log(table.rowCount, process.resourceUsage().maxRSS / 1024);`;
  const { stdout } = timeProgram(process.execPath, ["--input-type=module", "-e", script, path], 1);
  const [rowCount, megabytes] = stdout.split(" ").map(Number);
  return { value: megabytes, unit: "MB", remark: `${rowCount} rows` };
}

export const cases = [
  { name: "peak memory, reading 3 columns of a 1 GB CSV file", limit: 1000, slow: true, run: peakMemory },
];
