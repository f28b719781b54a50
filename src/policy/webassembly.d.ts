// TypeScript declares WebAssembly only in its browser libraries, which would let server code name `document` too.
declare namespace WebAssembly {
  class Module {
    constructor(bytes: Uint8Array);
  }
}
