//! Jira's columns of links, such as `Inward issue link (Blocks)`.
//!
//! Their wording differs by language and by release, so they are told by their parts.

use super::field::{Field, Meaning};
use super::text::{mentions, unaccented};

// In small letters, and without accents.
const LINK: &str = "link verknupfung lien enlace vinculo ligacao collegamento koppeling \
    связ ссылк łacze powiazanie リンク 链接 連結 링크 연결";
const INWARD: &str = "inward eingehend innen entrant entrada intern entrata ingresso \
    inkomend inwaarts binnen входящ внутр wewnetrzn przychodzac 内向 内側 内部 向内 向內 链入 入站 내부 \
    안쪽 인바운드 수신";
const OUTWARD: &str = "outward ausgehend außen sortant saliente salida saida extern \
    uscita uitgaand uitwaarts buiten исходящ внешн zewnetrzn wychodzac 外向 外側 外部 向外 链出 出站 \
    외부 바깥 아웃바운드 발신";
const BLOCKS: &str = "bloc bloq blok блок ブロック 阻 차단 endtostart finishstart";
const DEPENDS: &str = "depend abhang dipend afhank завис zalez 依存 依赖 의존";

pub(super) fn jira_link(column: &str) -> Option<Meaning> {
    let (name, kind) = column.split_once(['(', '（'])?;
    let name = unaccented(name);
    if !mentions(&name, LINK) {
        return None;
    }
    let is_inward = mentions(&name, INWARD);
    if is_inward == mentions(&name, OUTWARD) {
        return None;
    }
    let kind = unaccented(kind);
    let waits = if mentions(&kind, BLOCKS) {
        is_inward
    } else if mentions(&kind, DEPENDS) {
        !is_inward
    } else {
        return Some(Field::Related.into());
    };
    Some(if waits { Field::DependsOn } else { Field::Blocks }.into())
}
