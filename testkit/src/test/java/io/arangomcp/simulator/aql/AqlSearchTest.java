package io.arangomcp.simulator.aql;

import static io.arangomcp.simulator.aql.AqlLanguageTest.assertRefused;
import static io.arangomcp.simulator.aql.TestingData.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.search.AnalyzerDefinitions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Text and vector search as the manual describes them; no recording covers ranking or vectors. */
class AqlSearchTest {
  private final TestingData data = library("3.12.10");

  private static TestingData library(String version) {
    TestingData data =
        new TestingData(version, false)
            .add(
                "books",
                false,
                json(
                    """
        [{_key: 'a', text: 'The quick brown fox jumps', year: 1990, tags: ['x', 'y'], vector: [1, 0]},
         {_key: 'b', text: 'Foxes, foxes', year: 2000, vector: [3, 4], flat: [3, 4]},
         {_key: 'c', text: 'A lazy dog', year: '2010', vector: [0, 1]}]"""))
            .index(
                "books",
                json(
                    "{type: 'inverted', name: 'words', fields: [{name: 'text', analyzer: 'text_en'}, {name: 'tags[*]'}]}"))
            .index(
                "books",
                json(
                    "{type: 'vector', name: 'apart', fields: ['flat'], params: {metric: 'l2', dimension: 2}}"))
            .index(
                "books",
                json(
                    "{type: 'vector', name: 'near', fields: ['vector'], params: {metric: 'cosine', dimension: 2}}"));
    data.analyzers.put(
        "pairs",
        AnalyzerDefinitions.normalize(
            json(
                "{name: 'pairs', type: 'ngram', properties: {min: 2, max: 2, preserveOriginal: false}, features: ['frequency', 'position']}")));
    data.views.put(
        "linked",
        json(
            "{type: 'arangosearch', links: {books: {storeValues: 'id', fields: {text: {analyzers: ['text_en', 'pairs']}, year: {}, tags: {}}}}}"));
    data.views.put(
        "aliased",
        json("{type: 'search-alias', indexes: [{collection: 'books', index: 'words'}]}"));
    return data;
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
      linked SEARCH d.text == 'fox' => []
      linked SEARCH d._key == 'a' => []
      linked SEARCH ANALYZER(d.text IN TOKENS('Foxes', 'text_en'), 'text_en') SORT BM25(d) DESC => ['b', 'a']
      aliased SEARCH d.text IN TOKENS('Foxes', 'text_en') SORT TFIDF(d) DESC => ['b', 'a']
      aliased SEARCH d.text == 'fox' OR BOOST(d.text == 'dog', 9) SORT BM25(d) DESC => ['c', 'b', 'a']
      aliased SEARCH TOKENS('brown fox', 'text_en') ALL IN d.text => ['a']
      linked SEARCH PHRASE(d.text, 'quick', 1, 'foxes', 'text_en') => ['a']
      linked SEARCH PHRASE(d.text, 'brown quick', 'text_en') => []
      aliased SEARCH STARTS_WITH(d.text, ['qu', 'br', 'la'], 2) => ['a']
      aliased SEARCH LEVENSHTEIN_MATCH(d.text, 'quikc', 1) OR d.text LIKE 'd_g' => ['a', 'c']
      linked SEARCH NGRAM_MATCH(d.text, 'lazzy', 0.6, 'pairs') => ['c']
      linked SEARCH MIN_MATCH(d.year > 1995, d.year < 2005, d.tags == 'z', 2) => ['b']
      linked SEARCH IN_RANGE(d.year, 1990, 3000, false, true) => ['b']
      linked SEARCH EXISTS(d.year, 'numeric') AND NOT EXISTS(d.tags) => ['b']
      linked SEARCH 'y' IN d.tags => ['a']
      linked SEARCH true OPTIONS {collections: []} => []
      books OPTIONS {indexHint: 'words'} FILTER d.text == 'fox' AND d.year > 1995 => ['b']
      books OPTIONS {indexHint: 'words'} FILTER PHRASE(d.text, 'lazy dogs') OR 'y' IN d.tags[*] => ['a', 'c']
      books FILTER d.text == 'fox' => []
      books SORT APPROX_NEAR_COSINE(d.vector, [0, 2]) DESC LIMIT 2 => ['c', 'b']
      books FILTER d._key != 'c' LET s = APPROX_NEAR_COSINE([0, 2], d.vector, {nProbe: 2}) SORT s DESC LIMIT 1 => ['b']
      """)
  void finds(String loop, String keys) {
    assertThat(data.query("FOR d IN " + loop + " RETURN d._key")).isEqualTo(json(keys));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SORT APPROX_NEAR_COSINE(d.vector, [0, 1]) DESC",
        "SORT APPROX_NEAR_COSINE(d.vector, [0, 1]) ASC LIMIT 1",
        "SORT APPROX_NEAR_L2(d.vector, [0, 1]) LIMIT 1",
        "SORT APPROX_NEAR_COSINE(d.other, [0, 1]) DESC LIMIT 1",
        "SORT APPROX_NEAR_COSINE(d.vector, [0, 1]) DESC FILTER d.year LIMIT 1",
        "FILTER d.year FILTER d.text SORT APPROX_NEAR_COSINE(d.vector, [0, 1]) DESC LIMIT 1"
      })
  void refusesAVectorSearchThatNoIndexServes(String steps) {
    assertRefused(() -> data.query("FOR d IN books " + steps + " RETURN d"), 1554, "vector search");
  }

  @Test
  void theL2MeasureIsNotSquared() {
    assertThat(
            data.query(
                "FOR d IN books LET s = APPROX_NEAR_L2(d.flat, [0, 0]) SORT s LIMIT 1 RETURN s"))
        .isEqualTo(json("[5]"));
  }

  @Test
  void refusesAFilterBefore3126AndAnUntrainedIndex() {
    String query =
        "FOR d IN books FILTER d.year SORT APPROX_NEAR_COSINE(d.vector, [0, 1]) DESC LIMIT 1 RETURN d";
    assertRefused(() -> library("3.12.5").query(query), 1554, "vector search");
    ((ObjectNode) data.collection("books").orElseThrow().indexes().getLast())
        .put("trainingState", "unusable");
    assertRefused(() -> data.query(query), 1555, "not ready");
  }
}
