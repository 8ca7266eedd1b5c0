package io.arangomcp.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TextsTest {
  @Test
  void aSuggestionMendsATypoAndNeverSwapsTheNoun() {
    List<String> tools = List.of("delete-user", "list-users");

    assertThat(Texts.suggestion("delete_usr", tools)).isEqualTo(" Did you mean delete-user?");
    assertThat(Texts.suggestion("delete-index", tools)).isEmpty();
  }
}
