package io.arangomcp.console;

/** A visit is turned away with a page that says why. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  final int status;
  final String title;
  final String explanation;

  Refusal(int status, String title, String explanation) {
    super(title, null, false, false);
    this.status = status;
    this.title = title;
    this.explanation = explanation;
  }
}
