export { type PsisBlock, psisRecords } from "./estimate.ts";
export { type Pointwise, PSIS_RECORD_LENGTH, pointwiseColumns, TAIL_KINDS, type TailKind } from "./pointwise.ts";
