package io.arangomcp.simulator.http;

import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.auth.Caller;
import io.arangomcp.simulator.store.Store;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Requests sent with {@code x-arango-async: store}, and their stored replies. */
public final class Jobs {
  /** A request and its reply to come. */
  public record Job(Request request, CompletableFuture<Reply> reply) {}

  private final Store store;
  private final Map<String, Job> jobs = new ConcurrentHashMap<>();

  public Jobs(Store store) {
    this.store = store;
  }

  String start(Request request, Router router) {
    String id = Long.toString(store.nextId());
    CompletableFuture<Reply> reply =
        CompletableFuture.supplyAsync(() -> router.dispatch(request), Thread::startVirtualThread)
            .exceptionally(
                failure ->
                    Reply.error(ErrorCode.INTERNAL.withDetail("the simulator failed: " + failure)));
    jobs.put(id, new Job(request, reply));
    return id;
  }

  /** Another user's job is as good as absent. */
  public Job require(String id, Caller caller) {
    Job job = jobs.get(id);
    if (job == null || !caller.mayActFor(job.request().caller())) {
      throw ErrorCode.HTTP_NOT_FOUND.error();
    }
    return job;
  }

  public List<String> ids(Caller caller, Predicate<Job> wanted) {
    return jobs.entrySet().stream()
        .filter(
            entry ->
                caller.mayActFor(entry.getValue().request().caller())
                    && wanted.test(entry.getValue()))
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  public void forget(String id) {
    jobs.remove(id);
  }

  public void clear() {
    jobs.values().forEach(job -> job.request().cancelled().complete(null));
    jobs.clear();
  }
}
