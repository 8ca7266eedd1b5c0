package io.arangomcp.simulator.api;

import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.http.Jobs;
import io.arangomcp.simulator.http.Reply;
import io.arangomcp.simulator.http.Request;
import io.arangomcp.simulator.http.Router;

/** Fetching, cancelling and deleting asynchronous jobs. */
public record JobApi(Jobs jobs) {
  public void register(Router router) {
    router.add("GET /_api/job/done", request -> list(request, true));
    router.add("GET /_api/job/pending", request -> list(request, false));
    router.add(
        "GET /_api/job/*", request -> Reply.empty(job(request).reply().isDone() ? 200 : 204));
    router.add("PUT /_api/job", _ -> Reply.error(ErrorCode.HTTP_BAD_PARAMETER.error()));
    router.add("PUT /_api/job/*", this::fetch);
    router.add(
        "PUT /_api/job/*/cancel",
        request -> {
          job(request).request().cancelled().complete(null);
          return done();
        });
    router.add(
        "DELETE /_api/job/expired",
        _ -> Reply.error(SimulatedError.notImplemented("deleting jobs by age")));
    router.add(
        "DELETE /_api/job/all",
        request -> {
          jobs.ids(request.caller(), _ -> true).forEach(jobs::forget);
          return done();
        });
    router.add(
        "DELETE /_api/job/*",
        request -> {
          job(request);
          jobs.forget(request.segment(2));
          return done();
        });
  }

  private Reply list(Request request, boolean done) {
    return Reply.json(
        200, Json.array(jobs.ids(request.caller(), job -> job.reply().isDone() == done)));
  }

  private Reply fetch(Request request) {
    Jobs.Job job = job(request);
    if (!job.reply().isDone()) {
      return Reply.empty(204);
    }
    jobs.forget(request.segment(2));
    return job.reply().join().header("x-arango-async-id", request.segment(2));
  }

  private Jobs.Job job(Request request) {
    return jobs.require(request.segment(2), request.caller());
  }

  private static Reply done() {
    return Reply.json(200, Json.object().put("result", true));
  }
}
