//! A service for this machine only: send it a number on a line, and it answers with how many primes
//! lie below. The counting runs on fj's pool, so tokio's one thread stays free for other clients.

use std::env;
use std::net::Ipv4Addr;

use anyhow::{Context, Result};
use fj_iter::prelude::*;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

fn main() -> Result<()> {
    let port = env::args().nth(1).and_then(|port| port.parse().ok());
    let port = port.context("usage: prime_service PORT, where 0 picks a free one")?;
    tokio::runtime::Builder::new_current_thread().enable_io().build()?.block_on(listen(port))
}

async fn listen(port: u16) -> Result<()> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
    let listener = listener.with_context(|| format!("cannot listen on port {port}"))?;
    println!("listening on {}", listener.local_addr()?);
    loop {
        let (stream, client) = listener.accept().await?;
        tokio::spawn(async move {
            serve(stream).await.unwrap_or_else(|error| eprintln!("{client}: {error}"));
        });
    }
}

async fn serve(mut stream: TcpStream) -> Result<()> {
    let (requests, mut replies) = stream.split();
    let mut requests = BufReader::new(requests).lines();
    while let Some(request) = requests.next_line().await? {
        let reply = match request.trim().parse() {
            Ok(limit) => match fj_core::spawn(move || primes_below(limit)).await {
                Ok(count) => format!("{count}\n"),
                Err(failure) => format!("error: {failure}\n"),
            },
            Err(_) => format!("error: {request:?} is not a number from 0 to {}\n", u32::MAX),
        };
        replies.write_all(reply.as_bytes()).await?;
    }
    Ok(())
}

fn primes_below(limit: u32) -> usize {
    let is_prime = |&n: &u32| (2..=n.isqrt()).all(|divisor| n % divisor != 0);
    (2..limit).into_fj_par_iter().filter(is_prime).count()
}
