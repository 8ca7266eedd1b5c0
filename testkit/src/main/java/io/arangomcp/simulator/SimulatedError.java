package io.arangomcp.simulator;

/** An error as ArangoDB would report it. {@link ErrorCode} makes the usual ones. */
public final class SimulatedError extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;
  private final int errorNum;
  private final String errorMessage;

  public SimulatedError(int status, int errorNum, String message) {
    super(message);
    this.status = status;
    this.errorNum = errorNum;
    this.errorMessage = message;
  }

  /** The 501 for something that ArangoDB does and the simulator does not. */
  public static SimulatedError notImplemented(String what) {
    return ErrorCode.NOT_IMPLEMENTED.withMessage("not implemented by the simulator: " + what);
  }

  public int status() {
    return status;
  }

  public int errorNum() {
    return errorNum;
  }

  public boolean is(ErrorCode code) {
    return errorNum == code.number();
  }

  @Override
  public String getMessage() {
    return errorMessage;
  }
}
