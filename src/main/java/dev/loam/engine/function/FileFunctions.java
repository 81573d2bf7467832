package dev.loam.engine.function;

import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueLimits;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.function.Function;

final class FileFunctions {
    private FileFunctions() {}

    static List<Builtin> define() {
        return List.of(
                Builtin.named("abspath")
                        .string("path")
                        .text(arguments ->
                                SlashPaths.absolute(arguments.context().folder(), arguments.string(0))),
                Builtin.named("basename").string("path").text(arguments -> SlashPaths.baseName(arguments.string(0))),
                Builtin.named("dirname")
                        .string("path")
                        .text(arguments -> SlashPaths.directoryName(arguments.string(0))),
                Builtin.named("pathexpand").string("path").text(FileFunctions::expandHome),
                Builtin.named("file")
                        .string("path", Builtin.Accepts.LATE_MARKS)
                        .returns(Type.STRING)
                        .body(arguments -> ofFile(arguments, content -> Value.of(text(arguments, content)))),
                Builtin.named("filebase64")
                        .string("path", Builtin.Accepts.LATE_MARKS)
                        .returns(Type.STRING)
                        .body(arguments -> ofFile(arguments, content -> Value.of(EncodingFunctions.base64(content)))),
                Builtin.named("fileexists")
                        .string("path", Builtin.Accepts.LATE_MARKS)
                        .returns(Type.BOOL)
                        .body(arguments -> Value.of(exists(arguments))),
                Builtin.named("fileset")
                        .string("path", Builtin.Accepts.LATE_MARKS)
                        .string("pattern", Builtin.Accepts.LATE_MARKS)
                        .returns(Type.set(Type.STRING))
                        .body(FileFunctions::fileSet));
    }

    /** What is made of the file that the first argument names, marked if that file came from a Secret. */
    static Value ofFile(Arguments arguments, Function<byte[], Value> use) {
        byte[] content = read(arguments);
        Value result = use.apply(content);
        return arguments.context().folder().isSecret(content) ? result.marked(Mark.SECRET) : result;
    }

    private static byte[] read(Arguments arguments) {
        if (!exists(arguments)) {
            throw arguments.reject(
                    0,
                    "no file exists at " + arguments.quoted(0)
                            + "; a file must come with the configuration, so for one that a resource makes, use that resource's attributes");
        }
        try {
            return arguments.context().folder().read(path(arguments));
        } catch (IOException failure) {
            throw unreadable(arguments, failure);
        }
    }

    static String text(Arguments arguments, byte[] content) {
        ValueLimits.checkStringLength(content.length);
        return EncodingFunctions.utf8(content)
                .orElseThrow(() -> arguments.reject(
                        0,
                        "the file " + arguments.quoted(0)
                                + " is not UTF-8 text; filebase64 and the file hash functions read any bytes"));
    }

    private static boolean exists(Arguments arguments) {
        try {
            return switch (arguments.context().folder().kind(path(arguments))) {
                case FILE -> true;
                case ABSENT -> false;
                case DIRECTORY -> throw arguments.reject(0, arguments.quoted(0) + " is a directory, not a file");
                case OTHER ->
                    throw arguments.reject(0, arguments.quoted(0) + " is a device, pipe or socket, not a file");
            };
        } catch (IOException | InvalidPathException failure) {
            throw unreadable(arguments, failure);
        }
    }

    private static String path(Arguments arguments) {
        return SlashPaths.clean(expandHome(arguments));
    }

    private static String expandHome(Arguments arguments) {
        String path = arguments.string(0);
        if (!path.startsWith("~")) {
            return path;
        }
        arguments.require(
                path.length() == 1 || path.charAt(1) == '/' || path.charAt(1) == '\\',
                0,
                "another user's home directory cannot be expanded");
        String home =
                arguments.context().home().orElseThrow(() -> arguments.reject(0, "there is no home directory here"));
        return SlashPaths.clean(home + "/" + path.substring(1));
    }

    private static Value fileSet(Arguments arguments) {
        try {
            return Value.set(
                    Type.STRING,
                    FileSearch.find(arguments.context(), arguments.string(0), arguments.string(1)).stream()
                            .map(Value::of)
                            .toList());
        } catch (IOException | InvalidPathException failure) {
            throw unreadable(arguments, failure);
        }
    }

    private static RuntimeException unreadable(Arguments arguments, Exception failure) {
        return arguments.reject(
                0,
                arguments.quoted(0) + " cannot be read",
                failure instanceof java.nio.file.AccessDeniedException ? "permission denied" : failure.getMessage());
    }
}
