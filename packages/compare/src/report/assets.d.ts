/** The bundler gives these files as their bytes. */
declare module "*.wasm" {
  const bytes: Uint8Array;
  export default bytes;
}

declare module "*.ttf" {
  const bytes: Uint8Array;
  export default bytes;
}
