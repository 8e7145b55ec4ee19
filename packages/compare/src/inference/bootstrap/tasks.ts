/** What a worker does for a bootstrap. */
export { countExceedances } from "./bootstrap.ts";
