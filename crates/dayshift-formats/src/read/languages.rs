//! Statuses, resolutions, priorities and issue types in Jira's common languages: German, French,
//! Spanish, Portuguese, Italian, Dutch, Russian, Polish, Japanese, Chinese and Korean.
//!
//! Each is only translated here. What the English word means is decided in `words`.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::text::{keyword, unaccented};

/// An English keyword, and its translations. Case, accents, spaces and punctuation do not count.
type Translations = &'static [(&'static str, &'static str)];

const WORDS: Translations = &[
    (
        "todo",
        "zu erledigen,aufgaben,zu tun,à faire,por hacer,tareas por hacer,pendiente,a fazer,para fazer,tarefas pendentes,itens pendentes,pendente,da fare,da completare,te doen,nog te doen,к выполнению,сделать,нужно сделать,do zrobienia,作業前,未対応,待办,待处理,待辦事項,해야 할 일,할 일",
    ),
    (
        "open",
        "geöffnet,neu,ouvert,ouverte,nouveau,abierto,abierta,nuevo,nueva,aberto,aberta,novo,aperto,aperta,nuovo,nieuw,открыт,открыта,открыто,новая,новый,otwarte,otwarty,nowe,nowy,オープン,新規,未完了,开放,打开,新建,未完成,開啟,열림,열기,미해결,미완료",
    ),
    (
        "notstarted",
        "nicht begonnen,nicht gestartet,non commencé,non démarré,no iniciado,no iniciada,sin empezar,não iniciado,não iniciada,non iniziato,niet gestart,не начато,не начата,nierozpoczęte,未着手,未开始,시작 전",
    ),
    (
        "reopened",
        "erneut geöffnet,wiedereröffnet,rouvert,rouverte,réouvert,reabierto,reabierta,reaberto,reaberta,riaperto,riaperta,heropend,переоткрыт,переоткрыта,открыта повторно,ponownie otwarte,otwarte ponownie,再オープン,重新打开,重新开启,다시 열림",
    ),
    (
        "inprogress",
        "in arbeit,in bearbeitung,wird ausgeführt,en cours,en curso,en progreso,en proceso,em andamento,em progresso,fazendo,in corso,in uitvoering,in behandeling,bezig,actief,в работе,в процессе,выполняется,w toku,w trakcie,進行中,対応中,処理中,进行中,处理中,正在进行,진행 중",
    ),
    (
        "inreview",
        "in prüfung,wird überprüft,in überprüfung,en revue,en cours de revue,revue en cours,en revisión,em análise,em revisão,in revisione,ter beoordeling,на проверке,на ревью,w przeglądzie,レビュー中,审核中,审查中,검토 중",
    ),
    (
        "blocked",
        "blockiert,bloqué,bloquée,bloqueado,bloqueada,bloccato,geblokkeerd,заблокировано,заблокирована,zablokowane,ブロック中,已阻塞,차단됨",
    ),
    (
        "onhold",
        "pausiert,angehalten,wartend,en attente,en pause,en espera,en pausa,em espera,pausado,in attesa,in sospeso,in de wacht,приостановлено,в ожидании,wstrzymane,保留,保留中,暂停,挂起,보류",
    ),
    (
        "deferred",
        "zurückgestellt,verschoben,reporté,différé,aplazado,pospuesto,adiado,rinviato,uitgesteld,отложено,отложена,odłożone,延期,推迟,연기됨",
    ),
    (
        "done",
        "abgeschlossen,geschlossen,gelöst,behoben,terminé,terminée,terminé(e),fini,fermé,fermée,clos,clôturé,résolu,résolue,corrigé,listo,finalizado,finalizada,terminado,terminada,hecha,completada,cerrado,cerrada,resuelto,resuelta,solucionado,concluído,concluída,itens concluídos,feito,pronto,fechado,fechada,resolvido,resolvida,corrigido,fatto,completato,completata,operazione completata,chiuso,chiusa,risolto,risolta,gereed,klaar,voltooid,afgerond,gedaan,gesloten,opgelost,готово,выполнено,выполнена,сделано,завершено,завершена,закрыт,закрыта,закрыто,решен,решена,решено,решенные,исправлено,gotowe,zrobione,ukończone,zakończone,zamknięte,zamknięty,rozwiązane,naprawione,完了,済,済み,クローズ,解決済み,修正済み,完成,已完成,已关闭,关闭,已解决,已修复,已關閉,已解決,완료,완료됨,닫힘,종료,해결됨",
    ),
    (
        "cancelled",
        "abgebrochen,storniert,abgelehnt,verworfen,annulé,annulée,rejeté,refusé,abandonné,cancelado,cancelada,rechazado,rechazada,descartado,rejeitado,recusado,annullato,annullata,rifiutato,geannuleerd,afgewezen,отменено,отменена,отменен,отклонено,отклонен,anulowane,anulowano,odrzucone,キャンセル,中止,却下,已取消,取消,已拒绝,취소,취소됨,거부됨",
    ),
    (
        "wontdo",
        "wird nicht erledigt,wird nicht gemacht,wird nicht behoben,nicht behoben,ne sera pas fait,ne sera pas traité,ne sera pas corrigé,ne pas faire,no se hará,no se realizará,no se arreglará,no se solucionará,não será feito,não vai ser feito,não será corrigido,não será resolvido,non verrà fatto,non verrà eseguito,non verrà risolto,da non fare,wordt niet gedaan,wordt niet uitgevoerd,wordt niet opgelost,не будет выполнено,не будет выполняться,не будет исправлено,не делать,nie zostanie zrobione,nie zostanie wykonane,nie zostanie naprawione,nie do zrobienia,対応しない,修正しない,不做,不予处理,不修复,不予修复,不会修复,被否决,하지 않음,수정하지 않음,원하지 않음",
    ),
    (
        "duplicate",
        "duplikat,doublon,dupliqué,duplicado,duplicada,duplicato,duplicaat,dubbel,дубликат,дубль,重複,重复,重复提交,중복",
    ),
    (
        "cannotreproduce",
        "nicht reproduzierbar,impossible à reproduire,non reproductible,no se puede reproducir,no reproducible,não é possível reproduzir,não reproduzível,impossibile riprodurre,non riproducibile,niet reproduceerbaar,kan niet reproduceren,не воспроизводится,невозможно воспроизвести,не удается воспроизвести,nie można odtworzyć,再現不可,再現できない,无法重现,无法再次复现,无法复现,재현 불가,재현할 수 없음",
    ),
    (
        "incomplete",
        "unvollständig,incomplet,incompleto,incompleta,onvolledig,niekompletne,不完全,불완전",
    ),
    (
        "archived",
        "archive,archiv,archiviert,archivé,archivado,arquivado,archiviato,gearchiveerd,архив,в архиве,archiwum,アーカイブ,已归档,보관됨",
    ),
    (
        "highest",
        "höchste,sehr hoch,dringend,la plus haute,la plus élevée,très haute,bloquant,bloquante,critique,urgente,la más alta,más alta,muy alta,crítica,crítico,bloqueante,bloqueador,mais alta,muito alta,altíssima,massima,più alta,bloccante,hoogste,kritiek,наивысший,самый высокий,высочайший,критический,критичный,блокирующий,срочно,najwyższy,krytyczny,blokujący,最高,緊急,紧急,严重,가장 높음,매우 높음,긴급",
    ),
    ("high", "élevée,élevé,haut,alto,hoog,высокий,высокая,wysoki,wysoka,高,높음"),
    (
        "medium",
        "moyen,normale,majeur,majeure,média,medio,mayor,gemiddeld,normaal,средний,средняя,обычный,основной,średni,średnia,normalny,中,中等,普通,一般,보통,중간",
    ),
    (
        "low",
        "niedrigste,gering,faible,bas,la plus basse,la plus faible,mineur,mineure,bajo,la más baja,más baja,muy baja,menor,baixa,baixo,mais baixa,muito baixa,baixíssima,bassa,basso,minima,più bassa,laag,laagste,низкий,низкая,самый низкий,низший,незначительный,niski,niska,najniższy,低,最低,낮음,가장 낮음,매우 낮음",
    ),
    ("yes", "si,sim,vero,verdadero,verdadeiro,waar,да,истина,tak,prawda,はい,是,예"),
    ("no", "não,falso,nee,onwaar,нет,ложь,nie,fałsz,いいえ,否,아니요"),
];

const ISSUE_TYPES: Translations = &[
    (
        "task",
        "aufgabe,tâche,tarea,tarefa,attività,compito,taak,задача,zadanie,タスク,任务,任務,작업",
    ),
    (
        "subtask",
        "unteraufgabe,sous-tâche,subtarea,subtarefa,sottoattività,sottotask,subtaak,подзадача,podzadanie,サブタスク,子任务,子任務,하위 작업,부작업",
    ),
    ("epic", "épopée,épique,épica,épico,эпик,epik,エピック,长篇故事,史诗,에픽,큰틀"),
    ("story", "récit,historia,storia,verhaal,история,historyjka,ストーリー,故事,스토리"),
    (
        "bug",
        "fehler,bogue,anomalie,error,erro,errore,fout,ошибка,баг,błąd,błąd w programie,バグ,缺陷,故障,버그",
    ),
];

static ENGLISH_WORDS: LazyLock<HashMap<String, &str>> = LazyLock::new(|| index(WORDS));
static ENGLISH_TYPES: LazyLock<HashMap<String, &str>> = LazyLock::new(|| index(ISSUE_TYPES));

fn index(translations: Translations) -> HashMap<String, &'static str> {
    let mut index = HashMap::new();
    for (english, others) in translations {
        index.extend(others.split(',').map(|other| (unaccented(other), *english)));
    }
    index
}

/// The keyword of a status, resolution, priority or tick, in English if it is known.
pub(super) fn english(text: &str) -> String {
    let word = unaccented(text);
    match ENGLISH_WORDS.get(&word) {
        Some(english) => (*english).to_owned(),
        None if text.is_ascii() => word,
        None => keyword(text),
    }
}

/// The English name of one of Jira's own issue types.
pub(super) fn issue_type(text: &str) -> Option<&'static str> {
    ENGLISH_TYPES.get(&unaccented(text)).copied()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::words;

    #[test]
    fn each_translation_has_one_meaning_that_is_understood() {
        for (word, others) in WORDS {
            let is_known = words::stage(word).is_some()
                || words::priority(word).is_some()
                || words::tick(word).is_some();
            assert!(is_known, "{word}");
            for other in others.split(',') {
                assert_eq!(english(other), *word, "{other}");
            }
        }
    }
}
