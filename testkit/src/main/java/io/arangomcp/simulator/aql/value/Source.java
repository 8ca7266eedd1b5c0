package io.arangomcp.simulator.aql.value;

import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A lazy sequence. Streams will not do: read through an iterator, their {@code flatMap} computes
 * each inner stream in full.
 */
public interface Source<T> {
  /** The next item, or null from the end onwards. */
  @Nullable T next();

  static <T> Source<T> of(Iterable<T> items) {
    Iterator<T> iterator = items.iterator();
    return () -> iterator.hasNext() ? iterator.next() : null;
  }

  /** Makes the sequence only when its first item is asked for. */
  static <T> Source<T> deferred(Supplier<Source<T>> maker) {
    return of(List.of(maker)).flatMap(Supplier::get);
  }

  default <R> Source<R> map(Function<T, R> mapping) {
    return () -> {
      T item = next();
      return item == null ? null : mapping.apply(item);
    };
  }

  default Source<T> filter(Predicate<T> wanted) {
    return () -> {
      T item = next();
      while (item != null && !wanted.test(item)) {
        item = next();
      }
      return item;
    };
  }

  default <R> Source<R> flatMap(Function<T, Source<R>> expansion) {
    Source<T> outer = this;
    return new Source<>() {
      private Source<R> inner = () -> null;

      @Override
      public @Nullable R next() {
        R item = inner.next();
        while (item == null) {
          T parent = outer.next();
          if (parent == null) {
            return null;
          }
          inner = expansion.apply(parent);
          item = inner.next();
        }
        return item;
      }
    };
  }

  default void forEach(Consumer<T> action) {
    for (T item = next(); item != null; item = next()) {
      action.accept(item);
    }
  }
}
