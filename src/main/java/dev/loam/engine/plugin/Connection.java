package dev.loam.engine.plugin;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.plugin.wire.Wire;
import dev.loam.engine.process.Child;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A running provider process, and the calls to it. */
final class Connection implements AutoCloseable {
    static final byte[] NO_REQUEST = new byte[0];

    /** How long a call may still take in a run that was cancelled. An Apply that is given up may lose an object. */
    private static final Duration GRACE = Duration.ofSeconds(10);

    private static final Duration APPLY_GRACE = Duration.ofMinutes(5);

    private final ProviderSource source;
    private final Child child;
    private final ManagedChannel channel;
    private final int protocol;
    private final Cancellation cancellation;
    private final Plugins.Listener listener;

    Connection(
            ProviderSource source,
            Child child,
            ManagedChannel channel,
            int protocol,
            Cancellation cancellation,
            Plugins.Listener listener) {
        this.source = source;
        this.child = child;
        this.channel = channel;
        this.protocol = protocol;
        this.cancellation = cancellation;
        this.listener = listener;
    }

    /** A provider blocks if nobody takes what its code prints. */
    void drainPrinted() {
        ClientCall<byte[], byte[]> stream = channel.newCall(Transport.PRINTED, CallOptions.DEFAULT);
        stream.start(
                new ClientCall.Listener<>() {
                    @Override
                    public void onMessage(byte[] message) {
                        try {
                            byte[] data =
                                    Wire.Printed.parseFrom(message).getData().toByteArray();
                            child.printed(data, data.length);
                        } catch (InvalidProtocolBufferException malformed) {
                            child.printed(message, message.length);
                        }
                    }
                },
                new Metadata());
        stream.sendMessage(NO_REQUEST);
        stream.halfClose();
        stream.request(Integer.MAX_VALUE);
    }

    <T> T call(Call call, MessageLite request, Parser<T> parser) throws CallFailure {
        try {
            return parser.parseFrom(call(call, request.toByteArray()));
        } catch (InvalidProtocolBufferException malformed) {
            throw malformed(call, malformed);
        }
    }

    byte[] call(Call call, byte[] request) throws CallFailure {
        long began = System.nanoTime();
        Answer answer = new Answer();
        ClientCall<byte[], byte[]> running = channel.newCall(Transport.method(call, protocol), options(call));
        running.start(answer, new Metadata());
        running.request(2);
        running.sendMessage(request);
        running.halfClose();
        Status status;
        try (var _ = cancellation.onCancel(() -> giveUpLater(call, running, answer))) {
            status = answer.status.join();
        }
        byte[] message = answer.message;
        listener.called(source, call.toString(), Duration.ofNanos(System.nanoTime() - began), status.isOk());
        if (!status.isOk() || message == null) {
            throw failure(call, status);
        }
        return message;
    }

    CallFailure malformed(Call call, Exception cause) {
        return new CallFailure(
                "Plugin error",
                "The answer of provider %s to the %s call cannot be read: %s"
                        .formatted(source, call, cause.getMessage()));
    }

    private static CallOptions options(Call call) {
        return call == Call.STOP || call == Call.CLOSE
                ? CallOptions.DEFAULT.withDeadlineAfter(GRACE.toSeconds(), TimeUnit.SECONDS)
                : CallOptions.DEFAULT;
    }

    private static void giveUpLater(Call call, ClientCall<byte[], byte[]> running, Answer answer) {
        Duration grace = call == Call.APPLY ? APPLY_GRACE : GRACE;
        if (answer.status
                        .completeOnTimeout(Status.CANCELLED, grace.toSeconds(), TimeUnit.SECONDS)
                        .join()
                        .getCode()
                == Status.Code.CANCELLED) {
            running.cancel("The run was stopped", null);
        }
    }

    private CallFailure failure(Call call, Status status) {
        String description = Objects.requireNonNullElse(
                status.getDescription(), status.getCode().name());
        return switch (status.getCode()) {
            case UNIMPLEMENTED ->
                new CallFailure(
                        Diagnostic.error(
                                "Unsupported plugin method",
                                "Provider %s does not support the %s call.".formatted(source, call)),
                        true);
            case RESOURCE_EXHAUSTED ->
                new CallFailure(
                        "Provider message too large",
                        "The %s call to provider %s passed a size limit: %s.".formatted(call, source, description));
            case CANCELLED, DEADLINE_EXCEEDED ->
                new CallFailure(
                        "Request cancelled", "Provider %s did not finish the %s call in time.".formatted(source, call));
            default -> {
                boolean ended = child.exitCode()
                        .thenApply(_ -> true)
                        .completeOnTimeout(false, 1, TimeUnit.SECONDS)
                        .join();
                yield new CallFailure(
                        ended ? "Plugin did not respond" : "Plugin error",
                        (ended
                                        ? "Provider %s ended with exit code %d, and did not answer the %s call."
                                                .formatted(
                                                        source, child.exitCode().join(), call)
                                        : "The %s call to provider %s failed: %s.".formatted(call, source, description))
                                + lastOutput(child));
            }
        };
    }

    static String lastOutput(Child child) {
        String output = child.lastOutput();
        return output.isEmpty() ? "" : "\n\nIts last output:\n" + output;
    }

    /** The protocol's own shutdown is a hard stop too, and takes longer. */
    @Override
    public void close() {
        child.kill();
        channel.shutdownNow();
    }

    private static final class Answer extends ClientCall.Listener<byte[]> {
        final CompletableFuture<Status> status = new CompletableFuture<>();
        volatile byte @Nullable [] message;

        @Override
        public void onMessage(byte[] received) {
            message = received;
        }

        @Override
        public void onClose(Status outcome, Metadata trailers) {
            status.complete(outcome);
        }
    }
}
