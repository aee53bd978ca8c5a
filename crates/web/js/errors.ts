/** What every call throws when it cannot do as asked. The package stays usable. */
export class NavMeshError extends Error {
  override readonly name = "NavMeshError";
  /** The kind of error, such as `invalidValue`, `malformed`, `noGround`, `nothingWalkable` or `stale`. */
  readonly code: string;

  constructor(code: string, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}
