package io.arangomcp.access.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/**
 * The documents of one collection that were written, so that each counts once however often that
 * was. It holds a hash of each key, 16 MB for a million, and past 1.5 million it only counts.
 */
public final class SeenKeys {
  private static final int MOST_SLOTS = 1 << 21;
  private static final long EXISTED = 1;
  private static final long EXISTS = 2;
  private static final long REPEATED = 4;
  private static final long OCCUPIED = 8;
  private static final long FLAGS = 15;

  private long[] slots = new long[8];
  private int size;
  private int repeated;

  /** By whether a document existed before, and whether it does now. */
  private final long[] counts = new long[4];

  /** True if it is the first write of that document. */
  public boolean note(DocumentChange change) {
    return note(
        hash(change.key())
            | (change.oldRevision() == null ? 0 : EXISTED)
            | (change.revision() == null ? 0 : EXISTS));
  }

  private boolean note(long entry) {
    int slot = slotOf(entry);
    long earlier = slots[slot];
    if (earlier != 0) {
      counts[state(earlier)]--;
      repeated += (earlier & REPEATED) == 0 ? 1 : 0;
      slots[slot] = (earlier & ~EXISTS) | (entry & EXISTS) | REPEATED;
      counts[state(slots[slot])]++;
      return false;
    }
    counts[state(entry)]++;
    repeated += (entry & REPEATED) == 0 ? 0 : 1;
    if (size < MOST_SLOTS / 4 * 3) {
      slots[slot] = entry;
      if (++size > slots.length / 4 * 3) {
        grow();
      }
    }
    return true;
  }

  void addAll(SeenKeys later) {
    long[] unremembered = later.counts.clone();
    for (long entry : later.slots) {
      if (entry != 0) {
        note(entry);
        unremembered[state(entry)]--;
      }
    }
    Arrays.setAll(counts, state -> counts[state] + unremembered[state]);
  }

  /** For documents that are known to be others than these, and never to come again. */
  void addCounts(SeenKeys later) {
    Arrays.setAll(counts, state -> counts[state] + later.counts[state]);
    repeated += later.repeated;
  }

  boolean contains(String key) {
    return slots[slotOf(hash(key))] != 0;
  }

  long count(DocumentChange.Kind kind) {
    return switch (kind) {
      case INSERTED -> counts[state(EXISTS)];
      case UPDATED -> counts[state(EXISTED | EXISTS)];
      case REMOVED -> counts[state(EXISTED)];
    };
  }

  long total() {
    return counts[1] + counts[2] + counts[3];
  }

  /** How many were written more than once. */
  int repeated() {
    return repeated;
  }

  private static int state(long entry) {
    return (int) (entry & (EXISTED | EXISTS));
  }

  private int slotOf(long entry) {
    int slot = (int) (entry >>> 4) & (slots.length - 1);
    while (slots[slot] != 0 && (slots[slot] & ~FLAGS) != (entry & ~FLAGS)) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[old.length * 2];
    for (long entry : old) {
      if (entry != 0) {
        slots[slotOf(entry)] = entry;
      }
    }
  }

  private static long hash(String key) {
    return (digest(key).getLong() & ~FLAGS) | OCCUPIED;
  }

  /** Callers choose keys, so a weaker hash could be made to collide. */
  public static ByteBuffer digest(String text) {
    try {
      return ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
