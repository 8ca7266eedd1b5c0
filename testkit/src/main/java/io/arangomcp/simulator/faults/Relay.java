package io.arangomcp.simulator.faults;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Owns the public port and copies bytes to and from the web server, so that connections can be
 * refused or cut whatever protocol they carry. A connection is known by the port from which it
 * reaches the web server.
 */
public final class Relay {
  private final Map<Integer, Socket> clients = new ConcurrentHashMap<>();
  private @Nullable ServerSocket entrance;
  private @Nullable Thread acceptor;
  private int port;
  private int targetPort;

  /** Returns the port that was bound. */
  public synchronized int open(int wantedPort, int serverPort) {
    port = wantedPort;
    targetPort = serverPort;
    accept();
    return port;
  }

  synchronized void accept() {
    if (entrance != null) {
      return;
    }
    try {
      ServerSocket socket = new ServerSocket(port, 1024, InetAddress.ofLiteral("127.0.0.1"));
      entrance = socket;
      port = socket.getLocalPort();
      acceptor = Thread.startVirtualThread(() -> acceptAll(socket));
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot listen on 127.0.0.1:" + port + ": " + e.getMessage(), e);
    }
  }

  synchronized void refuse() {
    if (entrance != null && acceptor != null) {
      try {
        entrance.close();
        // The port is free, and the list of clients complete, only once the acceptor has left.
        acceptor.join();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
      entrance = null;
    }
    cutAll();
  }

  void cutAll() {
    clients.keySet().forEach(this::cut);
  }

  void cut(int connection) {
    try (Socket _ = clients.remove(connection)) {
      // Closing the client's side ends both copies.
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void acceptAll(ServerSocket socket) {
    while (!socket.isClosed()) {
      try {
        connect(socket.accept());
      } catch (IOException _) {
        // Either the entrance was closed, which ends the loop, or one client has gone.
      }
    }
  }

  private void connect(Socket client) throws IOException {
    Socket server = new Socket();
    try {
      server.connect(new InetSocketAddress(client.getLocalAddress(), targetPort));
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
    } catch (IOException e) {
      server.close();
      client.close();
      throw e;
    }
    int connection = server.getLocalPort();
    clients.put(connection, client);
    Thread.startVirtualThread(() -> copy(client, server));
    Thread.startVirtualThread(
        () -> {
          copy(server, client);
          clients.remove(connection, client);
        });
  }

  private static void copy(Socket from, Socket to) {
    try (from;
        to) {
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException _) {
      // One side has gone, and now both are closed.
    }
  }
}
