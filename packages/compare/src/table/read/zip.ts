/** A ZIP archive: a workbook, or a wrapping around one data file. */
import { OckhamError } from "@ockham/core-wasm";
import crc32 from "crc-32";
import { type Unzipped, unzipSync } from "fflate";
import { listed, quoted } from "../../wording.ts";
import { limits, tooManyBytes } from "../limits.ts";
import { ByteReader } from "./bytes.ts";
import { corrupt, unsupportedFormat } from "./collect.ts";

/** Other programs' files that are ZIP archives, by a name that they hold. */
const documents: [entry: RegExp, name: string, cure: string][] = [
  [/^xl\/workbook\.bin$/, "a binary Excel workbook (.xlsb)", "Save it as .xlsx"],
  [/^content\.xml$/, "an OpenDocument file (.ods)", "Save it as .xlsx or CSV"],
  [
    /^(word\/document|ppt\/presentation)\.xml$/,
    "a Word or PowerPoint file",
    "Copy the table to a spreadsheet, and save it as CSV",
  ],
  [/^Index\/.*\.iwa$/, "an Apple Numbers file", "Export it as .xlsx or CSV"],
  [/^(analyses\.json|internal\.sqlite)$/, "a JASP file", "Export the data as CSV"],
  [/^xdata\.json$/, "a jamovi file (.omv)", "Export the data as CSV, .sav or .rds"],
  [/^outputViewer\d+/, "SPSS output (.spv)", "Give the data file (.sav)"],
  [/^[^/]+\.npy$/, "a NumPy archive (.npz)", "Export the data as CSV"],
];

/** Folders, and what an operating system adds by itself. */
const clutter = /\/$|(^|\/)(__MACOSX\/|\.[^./]|Thumbs\.db$|desktop\.ini$)/;
const dataEnding = /\.(csv|tsv|dat|xlsx|z?sav|dta|rds|rda|rdata|xpt|parquet|jsonl?|ndjson|gz|zip)$/i;

export class ZipArchive {
  private readonly names: string[] = [];

  constructor(private readonly bytes: Uint8Array) {
    this.unzip(({ name }) => this.names.push(name) < 0);
  }

  get isWorkbook(): boolean {
    return this.names.some((name) => /^(xl\/)?workbook\d*\.xml$/i.test(name));
  }

  /** The one data file, which may have a read-me or a licence beside it. */
  dataFile(): Uint8Array {
    const other = documents.find(([entry]) => this.names.some((name) => entry.test(name)));
    if (other) throw unsupportedFormat(other[1], other[2]);
    const files = this.names.filter((name) => !clutter.test(name));
    const candidates = files.length === 1 ? files : files.filter((name) => dataEnding.test(name));
    if (candidates.length === 1)
      return this.extract((name) => name === candidates[0], limits.unpackedBytes)[candidates[0]];
    const held = files.length === 0 ? "no file" : `several files (${listed(files.map(quoted), 6)})`;
    throw new OckhamError("unsupported-format", `The ZIP archive holds ${held}. Unpack it, and give the data file.`);
  }

  /** The library unpacks no more than an entry's stated size, and checks no checksum, so both are checked here. */
  extract(isWanted: (name: string) => boolean, limit: number): Unzipped {
    let total = 0;
    const entries = this.unzip(({ name, originalSize, size }) => {
      if (!isWanted(name)) return false;
      total += Math.max(originalSize, size);
      if (total > limit) throw tooManyBytes("The file unpacks to", limit);
      return true;
    });
    const checksums = this.statedChecksums();
    if (Object.values(entries).every((entry) => checksums.has(crc32.buf(entry)))) return entries;
    throw corrupt("ZIP", "a checksum does not match, as it would not if the file had a password");
  }

  private unzip(filter: (entry: { name: string; size: number; originalSize: number }) => boolean): Unzipped {
    try {
      return unzipSync(this.bytes, { filter });
    } catch (error) {
      throw error instanceof OckhamError
        ? error
        : corrupt("ZIP", "it does not unpack, as it would not if it had a password");
    }
  }

  /** The CRC-32 of each entry in the central directory. */
  private statedChecksums(): Set<number> {
    const file = new ByteReader(this.bytes, "ZIP");
    const checksums = new Set<number>();
    for (let at = this.bytes.indexOf(80); at >= 0; at = this.bytes.indexOf(80, at + 1)) {
      file.seek(at);
      if (!file.accept("PK\x01\x02") || file.remaining < 16) continue;
      file.skip(12);
      checksums.add(file.int32());
    }
    return checksums;
  }
}
