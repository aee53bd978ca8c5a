//! Just enough HTTP/1.1 for one page on this computer: a thread for each connection, bodies of a
//! stated length, and a cap on everything that a client decides the size of.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

/// The most bytes in a request's line and headers. Cookies of other local servers count too.
const MAX_HEAD: u64 = 64 << 10;
/// The most bytes in a request's body, which is room for some ten thousand volumes and links.
const MAX_BODY: usize = 4 << 20;
/// Connections past this many are closed at once. A browser opens six.
const MAX_CONNECTIONS: usize = 64;
/// A connection that stalls for this long is closed.
const IDLE_TIMEOUT: Duration = Duration::from_secs(60);

/// The page may load and ask nothing but this server, and no other page may embed any of it.
const SECURITY_HEADERS: &str = "\
Content-Security-Policy: default-src 'self'; frame-ancestors 'none'; base-uri 'none'\r\n\
Cross-Origin-Resource-Policy: same-origin\r\n\
X-Content-Type-Options: nosniff\r\n\
Cache-Control: no-store\r\n";

pub(super) struct Request {
    pub method: String,
    /// Without its query.
    pub path: String,
    pub body: Vec<u8>,
    keeps_alive: bool,
}

pub(super) struct Response {
    status: &'static str,
    content_type: &'static str,
    body: Cow<'static, [u8]>,
}

impl Response {
    pub(super) fn new(content_type: &'static str, body: impl Into<Cow<'static, [u8]>>) -> Self {
        Self { status: "200 OK", content_type, body: body.into() }
    }

    pub(super) fn error(status: &'static str, reason: impl Into<String>) -> Self {
        Self { status, ..Self::new("text/plain; charset=utf-8", reason.into().into_bytes()) }
    }

    pub(super) fn not_found() -> Self {
        Self::error("404 Not Found", "the viewer has nothing at this address")
    }

    fn send(&self, mut stream: &TcpStream, keeps_alive: bool) -> io::Result<()> {
        let Self { status, content_type, body } = self;
        let (length, connection) = (body.len(), if keeps_alive { "keep-alive" } else { "close" });
        let head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {content_type}\r\nContent-Length: {length}\r\n\
             Connection: {connection}\r\n{SECURITY_HEADERS}\r\n"
        );
        stream.write_all(head.as_bytes())?;
        stream.write_all(body)
    }
}

/// Answers every request that comes from this computer's own page, for ever.
pub(super) fn serve(listener: &TcpListener, answer: impl Fn(&Request) -> Response + Sync) {
    let (answer, connections) = (&answer, Arc::new(()));
    thread::scope(|scope| {
        for stream in listener.incoming().flatten() {
            if Arc::strong_count(&connections) <= MAX_CONNECTIONS {
                let counted = Arc::clone(&connections);
                scope.spawn(move || {
                    // A client that has disconnected cannot be told of the error.
                    serve_connection(&stream, answer).ok();
                    drop(counted);
                });
            }
        }
    });
}

fn serve_connection(stream: &TcpStream, answer: impl Fn(&Request) -> Response) -> io::Result<()> {
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(IDLE_TIMEOUT))?;
    stream.set_write_timeout(Some(IDLE_TIMEOUT))?;
    let mut reader = BufReader::new(stream);
    loop {
        match read_request(&mut reader)? {
            Ok(request) => {
                answer(&request).send(stream, request.keeps_alive)?;
                if !request.keeps_alive {
                    return Ok(());
                }
            }
            Err(refusal) => {
                refusal.send(stream, false)?;
                // Closing with bytes unread resets the connection, and the reason would be lost.
                stream.shutdown(Shutdown::Write)?;
                return io::copy(&mut reader.take(4 * MAX_BODY as u64), &mut io::sink()).map(drop);
            }
        }
    }
}

fn read_request(reader: &mut impl BufRead) -> io::Result<Result<Request, Response>> {
    let (mut head, mut capped) = (Vec::new(), reader.take(MAX_HEAD));
    while !(head.ends_with(b"\r\n\r\n") || head.ends_with(b"\n\n")) {
        match capped.read_until(b'\n', &mut head)? {
            0 if capped.limit() == 0 => {
                let reason = format!("a request's headers may have {MAX_HEAD} bytes at most");
                return Ok(Err(Response::error("431 Request Header Fields Too Large", reason)));
            }
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            _ => {}
        }
    }
    let mut request = parse(&head);
    if let Ok(request) = &mut request {
        reader.read_exact(&mut request.body)?;
    }
    Ok(request)
}

/// The request that `head` begins, with room for its body, unless it is refused.
fn parse(head: &[u8]) -> Result<Request, Response> {
    let malformed = || Response::error("400 Bad Request", "this is not an HTTP request");
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut parsed = httparse::Request::new(&mut headers);
    parsed.parse(head).map_err(|_| malformed())?;
    let (method, target) = parsed.method.zip(parsed.path).ok_or_else(malformed)?;
    let header = |name: &str| {
        let found = parsed.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| String::from_utf8_lossy(header.value).to_ascii_lowercase())
    };

    if !is_same_origin(&header("host").unwrap_or_default(), header("origin").as_deref()) {
        return Err(Response::error("403 Forbidden", "only the viewer's own page may ask"));
    }
    if header("transfer-encoding").is_some() {
        return Err(Response::error("411 Length Required", "a body must state its length"));
    }
    let length = header("content-length").map_or(Ok(0), |text| text.parse::<u64>());
    let length = length.map_err(|_| malformed())?;
    if length > MAX_BODY as u64 {
        let reason = format!("a request's body may have {MAX_BODY} bytes at most");
        return Err(Response::error("413 Content Too Large", reason));
    }
    Ok(Request {
        method: method.to_owned(),
        path: target.split_once('?').map_or(target, |(path, _)| path).to_owned(),
        body: vec![0; length as usize],
        keeps_alive: parsed.version == Some(1) && header("connection").as_deref() != Some("close"),
    })
}

/// Another site can point its own name at this computer, or post from its own page. The first
/// shows in `Host`, and the second in `Origin`. Any port will do, so that tunnels work.
fn is_same_origin(host: &str, origin: Option<&str>) -> bool {
    let with_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let name = with_port.map_or(host, |(name, _)| name);
    matches!(name, "127.0.0.1" | "localhost" | "[::1]")
        && origin.is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
}
