package io.arangomcp.console;

/** A request is turned away with a page that says why. */
final class ErrorPage extends RuntimeException {
  private static final long serialVersionUID = 1L;

  final int status;
  final String title;
  final String explanation;

  ErrorPage(int status, String title, String explanation) {
    super(title, null, false, false);
    this.status = status;
    this.title = title;
    this.explanation = explanation;
  }
}
