package io.arangomcp.tools.api;

import io.arangomcp.common.Failure;
import io.arangomcp.gate.tool.Call;
import java.util.List;
import java.util.Optional;

/** One kind of operation in the catalogue. */
interface Source {
  /**
   * What a search looks through.
   *
   * @throws Failure if it cannot be had now
   */
  List<Entry> entries(Call call);

  /**
   * Empty, at little cost, if the name is not one of this kind.
   *
   * @throws Failure if it is, but nobody may run it
   */
  Optional<Entry> find(Call call, String name);
}
