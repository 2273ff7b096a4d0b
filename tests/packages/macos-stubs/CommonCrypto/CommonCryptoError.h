/* What mimalloc uses of this header, which zig lacks. */
typedef int CCCryptorStatus;
enum { kCCSuccess = 0 };
