package io.arangomcp;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.properties.CanBeAnnotated.Predicates.annotatedWith;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.arangodb.arch.UsedInApi;
import com.arangodb.internal.RequestType;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.arangomcp.access.Databases;
import io.arangomcp.arango.ArangoClient;
import io.arangomcp.arango.ArangoDeployment;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
  /** A package may use its own row and those below it. */
  private static final List<List<String>> ROWS =
      List.of(
          List.of("cli"),
          List.of("transport", "console"),
          List.of("tools"),
          List.of("gate"),
          List.of("operations"),
          List.of("access"),
          List.of("state"),
          List.of("identity", "embedding"),
          List.of("arango"),
          List.of("config", "telemetry"),
          List.of("common"));

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(location -> !location.contains("testkit"))
          .importPackages("io.arangomcp");

  private static String[] packages(List<List<String>> rows) {
    return rows.stream()
        .flatMap(List::stream)
        .map(name -> "io.arangomcp." + name + "..")
        .toArray(String[]::new);
  }

  @Test
  void dependenciesPointDown() {
    noClasses().should().resideOutsideOfPackages(packages(ROWS)).check(PRODUCT);
    for (int row = 1; row < ROWS.size(); row++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(ROWS.subList(row, row + 1)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(ROWS.subList(0, row)))
          .allowEmptyShould(true)
          .check(PRODUCT);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "io.modelcontextprotocol.., io.arangomcp.transport..",
    "org.graalvm.., io.arangomcp.operations.."
  })
  void eachLibraryIsKnownToOnePackage(String library, String owner) {
    noClasses()
        .that()
        .resideOutsideOfPackage(owner)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(PRODUCT);
  }

  @Test
  void oneClassKnowsTheDriverAndOnlyWhatTheDriverCountsAsItsApi() {
    noClasses()
        .that()
        .doNotHaveFullyQualifiedName("io.arangomcp.arango.HostPool")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("com.arangodb..")
        .check(PRODUCT);
    // RequestType lacks the mark, but InternalRequest, which has it, cannot be made without one.
    noClasses()
        .should()
        .dependOnClassesThat(
            resideInAPackage("com.arangodb.internal..")
                .and(not(annotatedWith(UsedInApi.class)))
                .and(not(equivalentTo(RequestType.class))))
        .check(PRODUCT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"cli", "operations"})
  void noPackageIsInACycleWithThoseInsideIt(String name) {
    slices()
        .matching("io.arangomcp.(**)")
        .should()
        .beFreeOfCycles()
        .check(PRODUCT.that(resideInAPackage("io.arangomcp." + name + "..")));
  }

  @Test
  void toolsReachTheDatabaseOnlyAsTheGateHandsItToThem() {
    noClasses()
        .that()
        .resideInAPackage("io.arangomcp.tools..")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(ArangoClient.class, ArangoDeployment.class, Databases.class)
        .check(PRODUCT);
  }
}
