package io.arangomcp.console;

import io.arangomcp.common.Product;
import java.util.Arrays;

/** What surrounds every page. */
final class PageLayout {
  private static final Html BRAND =
      Html.of(
          "<a class=\"brand\" href=\"{}\"><img src=\"{}\" alt=\"\" width=\"28\" height=\"28\">{}</a>",
          Routes.HOME,
          Routes.ICON,
          Product.NAME);

  private PageLayout() {}

  /** A form that acts, with the token that shows it to be the console's own. */
  static Html form(Sessions.Session session, String action, Html content) {
    Html token = Widgets.hidden("token", session.formToken());
    return Html.of("<form method=\"post\" action=\"{}\">{}{}</form>", action, token, content);
  }

  static Html around(Page page, Sessions.Session session, long waiting) {
    Page.Section section = page.section();
    return document(
        (waiting > 0 ? "(" + waiting + ") " : "") + section.title,
        Html.when(page.watches(), "<meta http-equiv=\"refresh\" content=\"5\">"),
        Html.of(
            """
            <div class="shell">
            <aside>{}<nav aria-label="Console">{}</nav>
            <div class="who"><span>{}</span>{}</div>
            </aside>
            <main><header><h1>{}</h1><p>{}</p></header>
            {}
            </main>
            </div>""",
            BRAND,
            Arrays.stream(Page.Section.values()).map(each -> link(each, section, waiting)),
            session.operator().equals(Operator.LOCAL) ? "This computer" : session.operator().name(),
            form(session, Routes.SIGN_OUT, Html.of("<button>Sign out</button>")),
            section.title,
            section.subtitle,
            page.body()));
  }

  private static Html link(Page.Section section, Page.Section current, long waiting) {
    return Html.of(
        "<a href=\"{}\"{}><svg viewBox=\"0 0 24 24\" aria-hidden=\"true\"><path d=\"{}\"/></svg>{}{}</a>",
        section.path,
        Html.when(section == current, " aria-current=\"page\""),
        section.icon,
        section.title,
        Html.when(section == Page.Section.APPROVALS && waiting > 0, "<b>{}</b>", waiting));
  }

  /** For someone who may not be signed in. */
  static Html bare(String title, Html body) {
    String card =
        "<main class=\"sign-in\">{}<section class=\"card\"><h1>{}</h1>{}</section></main>";
    return document(title, Html.NONE, Html.of(card, BRAND, title, body));
  }

  private static Html document(String title, Html head, Html body) {
    return Html.of(
        """
        <!doctype html>
        <html lang="en">
        <head>
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>{} · {}</title>
        <link rel="icon" href="{}">
        <link rel="stylesheet" href="{}">
        <script src="{}" defer></script>{}
        </head>
        <body>{}</body>
        </html>
        """,
        title,
        Product.NAME,
        Routes.ICON,
        Routes.STYLE,
        Routes.SCRIPT,
        head,
        body);
  }
}
