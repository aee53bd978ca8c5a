// Spans, results and ownership, for navmesh.hpp. Nothing here throws or needs RTTI.

#ifndef NAVMESH_SUPPORT_HPP
#define NAVMESH_SUPPORT_HPP

#include "navmesh.h"

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <iterator>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace navmesh {

// A view of items that lie side by side: an array, a vector, a std::span, or a pointer and a size.
template <class T>
class Span {
    template <class Items>
    using IfHoldsT = std::enable_if_t<std::is_convertible_v<
        std::remove_pointer_t<decltype(std::data(std::declval<Items &>()))> (*)[], T (*)[]>>;

public:
    Span() = default;
    // A template, so that `{0, 1}` is a list of two items and never a null pointer with a size.
    template <class U, class = IfHoldsT<U[1]>>
    Span(U *items, std::size_t size) : items_(items), size_(size) {}
    template <class Items, class = IfHoldsT<Items>>
    Span(Items &&items) // NOLINT(bugprone-forwarding-reference-overload): it copies a Span rightly
        : Span(std::data(items), std::size(items)) {}
    // Only for an argument: the list ends with the call.
    Span(std::initializer_list<std::remove_const_t<T>> items) : Span(items.begin(), items.size()) {}

    T *data() const { return items_; }
    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    T *begin() const { return items_; }
    T *end() const { return items_ + size_; }
    T &operator[](std::size_t index) const { return items_[index]; }

private:
    T *items_ = nullptr;
    std::size_t size_ = 0;
};

template <class T>
class Result;

// How a call ended. It is true if it went well.
template <>
class [[nodiscard]] Result<void> {
public:
    Result(navmesh_result code) : Result(code, code == NAVMESH_OK ? "" : navmesh_error_message()) {}
    Result(navmesh_result code, const char *message) : code_(code) {
        if (code != NAVMESH_OK) message_ = message;
    }

    bool ok() const { return code_ == NAVMESH_OK; }
    explicit operator bool() const { return ok(); }
    navmesh_result code() const { return code_; }
    const char *message() const { return message_.c_str(); }

    // For where an error is a bug: prints the message and ends the program.
    void or_abort() const {
        if (ok()) return;
        std::fprintf(stderr, "navmesh: %s\n", message());
        std::abort();
    }

private:
    navmesh_result code_;
    std::string message_;
};

// The same with a value. After an error the value is zero, empty or null, and so is safe to read.
template <class T>
class [[nodiscard]] Result : public Result<void> {
public:
    Result(Result<void> outcome, T value)
        : Result<void>(std::move(outcome)), value_(std::move(value)) {}

    explicit operator bool() const {
        static_assert(!std::is_same_v<T, bool>, "write `*result` for the answer, or `result.ok()`");
        return ok();
    }

    T &operator*() & { return value_; }
    const T &operator*() const & { return value_; }
    // By value, so that `for (auto point : *path.points(buffer))` does not dangle.
    T operator*() && { return std::move(value_); }
    const T &or_abort() const & {
        Result<void>::or_abort();
        return value_;
    }
    T or_abort() && {
        Result<void>::or_abort();
        return std::move(value_);
    }
    T *operator->() { return &value_; }
    const T *operator->() const { return &value_; }

private:
    T value_;
};

// Where a call puts its results: a vector, which is resized to them, or an array or span of yours.
// The call returns the part that it filled, which with NAVMESH_SHORT_BUFFER is all there is room
// for.
template <class T>
class Buffer {
public:
    Buffer(std::vector<T> &items) : vector_(&items) {}
    Buffer(T *items, std::size_t capacity) : room_(items, capacity) {}
    template <class Items, class = decltype(std::data(std::declval<Items &>()))>
    Buffer(Items &&items) // NOLINT(bugprone-forwarding-reference-overload): a Buffer has no data()
        : room_(std::data(items), std::size(items)) {}

    // Calls a function of navmesh.h whose last parameters are a buffer, its capacity and a count.
    template <class Function, class... Arguments>
    Result<Span<T>> fill(Function function, const Arguments &...arguments) {
        std::size_t count = vector_ ? vector_->capacity() : 0;
        navmesh_result code = NAVMESH_OK;
        do {
            if (vector_) {
                vector_->resize(count);
                room_ = *vector_;
            }
            code = function(arguments..., room_.data(), room_.size(), &count);
        } while (vector_ && code == NAVMESH_SHORT_BUFFER);
        if (vector_) vector_->resize(count);
        return {code, Span<T>(room_.data(), count < room_.size() ? count : room_.size())};
    }

private:
    std::vector<T> *vector_ = nullptr;
    Span<T> room_;
};

// A handle that owns nothing. It converts to its C type, so every function of navmesh.h takes it.
template <class H>
class Ref {
public:
    using Handle = H;

    Ref() = default;
    explicit Ref(H handle) : handle_(handle) {}

    H handle() const { return handle_; }
    operator H() const { return handle_; }

protected:
    H handle_{};
};

// Destroys its object when it ends. It can be moved, and starts null.
template <class Base, navmesh_result (*destroy)(typename Base::Handle)>
class Owner : public Base {
public:
    Owner() = default;
    explicit Owner(typename Base::Handle handle) : Base(handle) {}
    Owner(Owner &&other) noexcept : Base(other.release()) {}
    Owner &operator=(Owner &&other) noexcept {
        destroy(std::exchange(this->handle_, other.release()));
        return *this;
    }
    ~Owner() { destroy(this->handle_); }

    // Gives up the object, which is then yours to destroy.
    typename Base::Handle release() { return std::exchange(this->handle_, {}); }
};

namespace detail {

// Calls a function whose last parameter points to its result.
template <class T, class Function, class... Arguments>
Result<T> get(Function function, const Arguments &...arguments) {
    T value{};
    const navmesh_result code = function(arguments..., &value);
    return {code, value};
}

// The same for a function that makes an object.
template <class T, class Function, class... Arguments>
Result<T> make(Function function, const Arguments &...arguments) {
    typename T::Handle handle{};
    const navmesh_result code = function(arguments..., &handle);
    return {code, T(handle)};
}

inline Result<void> unequal_sizes() { return {NAVMESH_INVALID_VALUE, "the spans differ in size"}; }

} // namespace detail
} // namespace navmesh

#endif
