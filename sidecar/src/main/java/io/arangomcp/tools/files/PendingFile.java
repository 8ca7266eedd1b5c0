package io.arangomcp.tools.files;

import static java.util.Objects.requireNonNull;

import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/**
 * A file that gets its name only once it is whole and on the disk, and never another file's name.
 * Until then it is hidden beside its place, and closing it removes it.
 */
final class PendingFile implements AutoCloseable {
  private final Path place;
  private final long mostBytes;
  private final Path hidden;
  private final FileChannel channel;
  final OutputStream out;

  PendingFile(Path place, long mostBytes) throws IOException {
    this.place = place;
    this.mostBytes = mostBytes;
    requireFree();
    Path folder = requireNonNull(place.getParent());
    Files.createDirectories(folder, mode("rwxr-x---"));
    hidden = folder.resolve("." + Texts.randomId() + ".partial");
    Set<OpenOption> anew = Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    channel = FileChannel.open(hidden, anew, mode("rw-r-----"));
    out = new BufferedOutputStream(new Bounded(), 65_536);
  }

  /** What has been written so far. */
  BufferedReader reread() throws IOException {
    out.flush();
    return Files.newBufferedReader(hidden);
  }

  /** Gives the file its name, and tells its size. */
  long publish() throws IOException {
    out.flush();
    channel.force(true);
    try {
      // Unlike a rename, this fails if the name has been taken meanwhile.
      Files.createLink(place, hidden);
    } catch (FileSystemException | UnsupportedOperationException noLink) {
      // Some network and FAT volumes have no hard links.
      requireFree();
      Files.move(hidden, place);
    }
    return channel.size();
  }

  private void requireFree() {
    if (Files.exists(place, LinkOption.NOFOLLOW_LINKS)) {
      throw Failure.ofTool(
          "%s exists already, and is never overwritten. Choose another path."
              .formatted(Json.quote(String.valueOf(place.getFileName()))));
    }
  }

  private FileAttribute<?>[] mode(String permissions) {
    boolean posix = place.getFileSystem().supportedFileAttributeViews().contains("posix");
    var mode = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions));
    return posix ? new FileAttribute<?>[] {mode} : new FileAttribute<?>[0];
  }

  @Override
  public void close() throws IOException {
    try {
      channel.close();
    } finally {
      Files.deleteIfExists(hidden);
    }
  }

  private final class Bounded extends OutputStream {
    private final OutputStream target = Channels.newOutputStream(channel);
    private long written;

    @Override
    public void write(int oneByte) throws IOException {
      write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      written += length;
      if (written > mostBytes) {
        throw Failure.ofLimit(
            FailureCode.RESPONSE_SIZE_LIMIT_EXCEEDED,
            "The file would be larger than the %d MiB that MCP_EXPORT_MAX_MB allows."
                .formatted(mostBytes >> 20),
            "file_bytes",
            mostBytes,
            written);
      }
      target.write(bytes, offset, length);
    }
  }
}
