/** The binary for PSIS and the sampler. It takes designs and families by the same exports as the other binary. */
export { addZeroPart, newFamilySpecification } from "./families/exports";
export { addBlock, addColumn, newBlockMatrix, newOnes } from "./linalg/exports";
export * from "./memory/exports";
export {
  addTerm,
  addTermColumn,
  collinearTerm,
  crossedColumns,
  mostFactorElements,
  newStructure,
  newTerms,
  rootWork,
} from "./mixed/exports";
export * from "./psis/exports";
export * from "./sampler/exports";
