package io.arangomcp.tools.files;

import io.arangomcp.common.Deadline;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * A file to import. It is opened once and read from its start as often as needed, so every pass
 * sees the same file even if another takes its name.
 */
final class SourceFile implements AutoCloseable {
  /** Keeps a file with no line ends, or with a quote left open, from filling the heap. */
  static final int LONGEST_ROW = 8_000_000;

  private final String path;
  private final FileChannel channel;
  private final Charset encoding;
  private final Deadline deadline;
  private long rowLine;
  private long readSinceRow;

  SourceFile(String path, Path place, Charset encoding, Deadline deadline) throws IOException {
    this.path = path;
    this.encoding = encoding;
    this.deadline = deadline;
    // Opening a pipe would wait for ever.
    if (Files.exists(place) && !Files.isRegularFile(place)) {
      throw refusal("is not a file; import one file at a time");
    }
    channel = FileChannel.open(place, StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS);
  }

  /** The text without a byte-order mark. It ends the reader before it, and needs no closing. */
  BufferedReader fromStart() throws IOException {
    rowAt(1);
    channel.position(0);
    BufferedReader text = new BufferedReader(new Guarded());
    text.mark(1);
    if (text.read() != '\uFEFF') {
      text.reset();
    }
    return text;
  }

  /** Readers call this for each row, which renews their allowance. */
  void rowAt(long line) {
    rowLine = line;
    readSinceRow = 0;
  }

  /** Completes a sentence that starts with the file's name. */
  Failure refusal(String problem) {
    return new Failure(FailureCode.INVALID_INPUT, Json.quote(path) + " " + problem + ".");
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private final class Guarded extends Reader {
    private final Reader decoded = Channels.newReader(channel, encoding);

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      deadline.check();
      if (readSinceRow > LONGEST_ROW) {
        throw refusal(
            "has a row of more than %d characters, at line %d or the next; look for a quote that is not closed"
                .formatted(LONGEST_ROW, rowLine));
      }
      try {
        int count = decoded.read(buffer, offset, length);
        readSinceRow += count;
        return count;
      } catch (CharacterCodingException e) {
        throw refusal(
            "is not %s text. Save it as UTF-8, or give its encoding, such as windows-1252 or UTF-16"
                .formatted(encoding.name()));
      }
    }

    @Override
    public void close() {}
  }
}
