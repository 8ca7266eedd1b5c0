/** Analyzers, and the text matching and scoring behind SEARCH. */
@NullMarked
package io.arangomcp.simulator.search;

import org.jspecify.annotations.NullMarked;
