package io.arangomcp.operations.worker;

import io.arangomcp.operations.worker.WorkerMessage.Kind;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * The child JVM's entry. Its main thread only reads, so it sees its input close, and ends the
 * process, however the sidecar died and whatever a script is doing.
 */
public final class WorkerMain {
  private static final long SCRIPT_STACK_BYTES = 4L << 20;

  private final BlockingQueue<WorkerMessage> inbox = new LinkedBlockingQueue<>();
  private final DataOutputStream out =
      new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));

  private WorkerMain() {}

  public static void main(String[] arguments) throws IOException {
    System.setOut(System.err);
    WorkerMain worker = new WorkerMain();
    Thread.ofPlatform()
        .stackSize(SCRIPT_STACK_BYTES)
        .uncaughtExceptionHandler((_, _) -> Runtime.getRuntime().halt(1))
        .start(worker::serve);
    try (DataInputStream in = new DataInputStream(System.in)) {
      while (true) {
        worker.inbox.add(WorkerMessage.readFrom(in, Integer.MAX_VALUE));
      }
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  private void serve() {
    Interpreter interpreter = new Interpreter();
    interpreter.warmUp();
    WorkerMessage report = WorkerMessage.of(Kind.READY);
    while (true) {
      List<String> job = exchange(report).parts();
      report =
          interpreter
              .run(job.get(0), job.get(1), job.get(2), this::callSidecar)
              .map(answer -> WorkerMessage.of(Kind.DONE, answer))
              .orElseGet(() -> WorkerMessage.of(Kind.READY));
    }
  }

  private Optional<String> callSidecar(String name, String arguments) {
    return exchange(WorkerMessage.of(Kind.CALL, name, arguments)).parts().stream().findFirst();
  }

  private WorkerMessage exchange(WorkerMessage sent) {
    try {
      sent.writeTo(out);
      return inbox.take();
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
