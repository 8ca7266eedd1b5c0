package io.arangomcp.operations.named;

import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Lazy;
import io.arangomcp.common.Texts;
import io.arangomcp.config.Settings;
import io.arangomcp.config.SettingsException;
import io.arangomcp.config.WorkerSettings;
import io.arangomcp.operations.FoxxBundle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The named transactions of one sidecar. An operator's replaces one of ours that has its name, so a
 * later release can ship more without breaking anyone.
 */
public final class NamedTransactions {
  private static final List<String> SHIPPED =
      Texts.words(
          "compare-and-set delete-vertex merge-vertices move-documents supersede-fact transfer");

  private final List<NamedTransaction> own;
  private final Lazy<SortedMap<String, NamedTransaction>> byName = new Lazy<>(this::index);

  /** Ours, which are read when first needed, and these. */
  public NamedTransactions(List<NamedTransaction> own) {
    this.own = own;
  }

  /**
   * Ours and those in {@code MCP_TRANSACTIONS_DIR}.
   *
   * @param directory what a relative setting is relative to
   * @throws SettingsException if one of the operator's fails a check
   */
  public static NamedTransactions load(Settings settings, Path directory) {
    return new NamedTransactions(
        settings.find(WorkerSettings.TRANSACTIONS_DIR).map(directory::resolve).stream()
            .flatMap(parent -> folders(parent).stream())
            .map(TransactionFolder::read)
            .toList());
  }

  /**
   * The transactions' folders in this one. Hidden ones, such as a mounted volume has, are passed
   * over.
   */
  public static List<Path> folders(Path parent) {
    if (!Files.isDirectory(parent)) {
      throw new SettingsException(
          "The folder of named transactions, " + parent + ", does not exist.");
    }
    if (Files.exists(parent.resolve(TransactionFolder.DEFINITION))) {
      throw new SettingsException(parent + " is one transaction. Name the folder that holds it.");
    }
    try (Stream<Path> entries = Files.list(parent)) {
      return entries
          .filter(Files::isDirectory)
          .filter(folder -> !folder.getFileName().toString().matches("\\..*|__MACOSX"))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new SettingsException(parent + " cannot be read: " + e);
    }
  }

  private SortedMap<String, NamedTransaction> index() {
    SortedMap<String, NamedTransaction> index = new TreeMap<>();
    SHIPPED.forEach(name -> index.put(name, TransactionFolder.shipped(name)));
    own.forEach(transaction -> index.put(transaction.name(), transaction));
    return index;
  }

  /** The operator's alone. */
  public List<NamedTransaction> own() {
    return own;
  }

  /** In the order of their names. */
  public List<NamedTransaction> all() {
    return List.copyOf(byName.get().values());
  }

  public boolean has(String name) {
    return byName.get().containsKey(name);
  }

  public NamedTransaction get(String name) {
    NamedTransaction found = byName.get().get(name);
    if (found == null) {
      throw Failure.ofTool(
          "There is no named transaction %s.%s list-named-transactions lists them."
              .formatted(Json.quote(name), Texts.suggestion(name, byName.get().keySet())));
    }
    return found;
  }

  /** The Foxx service with all of them in it. */
  public FoxxBundle bundle() {
    return new FoxxBundle(all().stream().map(NamedTransaction::script).toList());
  }
}
