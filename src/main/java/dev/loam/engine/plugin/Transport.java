package dev.loam.engine.plugin;

import io.grpc.*;
import io.grpc.LoadBalancerRegistry;
import io.grpc.NameResolverRegistry;
import io.grpc.netty.InternalNettyChannelBuilder;
import io.grpc.netty.NettyChannelBuilder;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioDomainSocketChannel;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;

/** gRPC over Unix sockets, on one small event loop for all providers. Messages pass as bytes. */
final class Transport implements AutoCloseable {
    static final MethodDescriptor<byte[], byte[]> PRINTED =
            method("plugin.GRPCStdio/StreamStdio", MethodDescriptor.MethodType.SERVER_STREAMING);

    /** Held, so that its level stays set. */
    private static final Logger GRPC_LOG = Logger.getLogger("io.grpc");

    private static final int FLOW_WINDOW = 4 << 20;
    private static final Map<String, MethodDescriptor<byte[], byte[]>> METHODS = new ConcurrentHashMap<>();

    private final EventLoopGroup loops = new NioEventLoopGroup(
            Math.clamp(Runtime.getRuntime().availableProcessors() / 2, 1, 4),
            Thread.ofPlatform().daemon().name("provider-calls-", 0).factory());

    Transport() {
        // Every failure is reported with its call, and gRPC would log it once more.
        GRPC_LOG.setLevel(Level.SEVERE);
        // The first channel would fill these, which opens every jar.
        var _ = NameResolverRegistry.getDefaultRegistry();
        var _ = LoadBalancerRegistry.getDefaultRegistry();
    }

    static MethodDescriptor<byte[], byte[]> method(Call call, int protocol) {
        return METHODS.computeIfAbsent(call.path(protocol), path -> method(path, MethodDescriptor.MethodType.UNARY));
    }

    private static MethodDescriptor<byte[], byte[]> method(String path, MethodDescriptor.MethodType type) {
        return MethodDescriptor.newBuilder(AsBytes.INSTANCE, AsBytes.INSTANCE)
                .setFullMethodName(path)
                .setType(type)
                .build();
    }

    ManagedChannel connect(Path socket, Handshake handshake, Optional<MutualTls> tls, int largestReply)
            throws IOException {
        NettyChannelBuilder builder = NettyChannelBuilder.forAddress(UnixDomainSocketAddress.of(socket))
                .channelType(NioDomainSocketChannel.class, UnixDomainSocketAddress.class)
                .eventLoopGroup(loops)
                .withOption(ChannelOption.SO_KEEPALIVE, null)
                .overrideAuthority("localhost")
                .directExecutor()
                .offloadExecutor(Runnable::run)
                .disableRetry()
                .disableServiceConfigLookUp()
                .idleTimeout(31, TimeUnit.DAYS)
                .flowControlWindow(FLOW_WINDOW)
                .maxInboundMessageSize(largestReply);
        // Otherwise each channel searches the whole class path for OpenCensus.
        InternalNettyChannelBuilder.setStatsEnabled(builder, false);
        InternalNettyChannelBuilder.setTracingEnabled(builder, false);
        return (tls.isPresent() ? builder.sslContext(tls.get().context(handshake)) : builder.usePlaintext()).build();
    }

    @Override
    public void close() {
        var _ = loops.shutdownGracefully(0, 1, TimeUnit.SECONDS);
    }

    private enum AsBytes implements MethodDescriptor.Marshaller<byte[]> {
        INSTANCE;

        @Override
        public InputStream stream(byte[] message) {
            return new ByteArrayInputStream(message);
        }

        @Override
        public byte[] parse(InputStream stream) {
            try {
                if (!(stream instanceof KnownLength)) {
                    return stream.readAllBytes();
                }
                byte[] message = new byte[stream.available()];
                var _ = stream.readNBytes(message, 0, message.length);
                return message;
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }
}
