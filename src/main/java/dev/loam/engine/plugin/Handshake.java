package dev.loam.engine.plugin;

import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * The line with which a provider says where it listens.
 *
 * @param certificate empty without TLS
 */
record Handshake(int protocol, Path socket, String certificate) {
    private static final Pattern LINE = Pattern.compile("\\d{1,4}\\|\\d{1,4}\\|(unix|tcp)\\|.*");

    static boolean is(String line) {
        return LINE.matcher(line).matches();
    }

    static Handshake parse(String line) throws IOException {
        String[] fields = line.strip().split("\\|", -1);
        int protocol = Integer.parseInt(fields[1]);
        if (!fields[0].equals("1")
                || (protocol != 5 && protocol != 6)
                || fields.length < 5
                || !fields[4].equals("grpc")) {
            throw new IOException(
                    "It speaks plugin protocol %d, and Loam speaks 5 and 6 over gRPC. Choose another version of it."
                            .formatted(protocol));
        }
        if (!fields[2].equals("unix") || fields[3].contains("\0")) {
            throw new IOException("It does not listen on a Unix socket.");
        }
        return new Handshake(protocol, Path.of(fields[3]), fields.length > 5 ? fields[5] : "");
    }
}
