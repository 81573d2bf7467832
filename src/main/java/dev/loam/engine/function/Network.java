package dev.loam.engine.function;

import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import inet.ipaddr.ipv6.IPv6Address;
import java.math.BigInteger;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A range of addresses in CIDR terms. Leading zeros in an IPv4 address are decimal, as in tofu.
 *
 * @param bits 32 or 128
 */
record Network(BigInteger first, int length, int bits) {
    private static final Pattern FOUR = Pattern.compile("0*(\\d{1,3})\\.0*(\\d{1,3})\\.0*(\\d{1,3})\\.0*(\\d{1,3})");
    private static final Pattern SIX = Pattern.compile("[0-9a-fA-F]*:[0-9a-fA-F:]{1,50}[0-9.]{0,20}");
    private static final Pattern PREFIX = Pattern.compile("([^/]*)/0*(\\d{1,3})");

    static Optional<Network> parsePrefix(String text) {
        Matcher parts = PREFIX.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        int length = Integer.parseInt(parts.group(2));
        return parseAddress(parts.group(1))
                .filter(address -> length <= address.bits)
                .map(address -> {
                    int hostBits = address.bits - length;
                    return new Network(address.first.shiftRight(hostBits).shiftLeft(hostBits), length, address.bits);
                });
    }

    static Optional<Network> parseAddress(String text) {
        Matcher octets = FOUR.matcher(text);
        if (!octets.matches()) {
            return SIX.matcher(text).matches() ? Six.parse(text) : Optional.empty();
        }
        long address = 0;
        for (int group = 1; group <= 4; group++) {
            int octet = Integer.parseInt(octets.group(group));
            if (octet > 255) {
                return Optional.empty();
            }
            address = address * 256 + octet;
        }
        return Optional.of(new Network(BigInteger.valueOf(address), 32, 32));
    }

    /** An IPv4 address in its IPv6 form becomes plain. */
    Network unmapped() {
        return length >= 96 && first.shiftRight(32).equals(BigInteger.valueOf(0xFFFF))
                ? new Network(first.and(BigInteger.valueOf(0xFFFFFFFFL)), length - 96, 32)
                : this;
    }

    BigInteger size() {
        return BigInteger.ONE.shiftLeft(bits - length);
    }

    /** The first address after it. */
    BigInteger end() {
        return first.add(size());
    }

    boolean contains(Network other) {
        return first.compareTo(other.first) <= 0 && other.end().compareTo(end()) <= 0;
    }

    String format(BigInteger address) {
        if (bits == 128) {
            return Six.format(address);
        }
        long value = address.longValue();
        return (value >> 24) + "." + ((value >> 16) & 255) + "." + ((value >> 8) & 255) + "." + (value & 255);
    }

    @Override
    public String toString() {
        return format(first) + "/" + length;
    }

    /** Apart, so that IPv4 alone does not load the library. */
    private static final class Six {
        static Optional<Network> parse(String text) {
            if (text.contains(".")) {
                // The library would read a leading zero there as octal.
                int tail = text.lastIndexOf(':') + 1;
                return parseAddress(text.substring(tail))
                        .flatMap(four -> parse(text.substring(0, tail) + "0:0")
                                .map(six -> new Network(six.first.add(four.first), 128, 128)));
            }
            IPAddress address = new IPAddressString(text).getAddress();
            return address == null || !address.isIPv6()
                    ? Optional.empty()
                    : Optional.of(new Network(address.getValue(), 128, 128));
        }

        static String format(BigInteger address) {
            return new IPv6Address(address).toCanonicalString();
        }
    }
}
