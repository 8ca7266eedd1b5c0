package io.arangomcp.testing;

import io.arangomcp.operations.ScriptRuntime;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a test once for each {@link ScriptRuntime}, which it passes to {@link Runtimes#use}. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@ParameterizedTest
@EnumSource(
    value = ScriptRuntime.class,
    names = {"FOXX", "SIDECAR"})
public @interface InBothRuntimes {}
