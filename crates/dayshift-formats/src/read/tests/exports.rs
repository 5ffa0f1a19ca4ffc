//! The tables that Jira, Asana, Trello, Linear and GitHub write.

use super::*;
use crate::Format;

#[test]
fn jira_reads_the_same_in_each_language() {
    // The header, then the words: task, done, won't do, to do, high, and a date.
    let exports = [
        (
            "Summary,Issue key,Issue Type,Status,Priority,Resolution,Due date,Description,Inward issue link (Blocks),Outward issue link (Blocks),Custom field (Start date)",
            "Task,Done,Won't Do,To Do,High,07/Feb/26 5:58 PM",
        ),
        (
            "Zusammenfassung,Vorgangsschlüssel,Vorgangstyp,Status,Priorität,Lösung,Fälligkeitsdatum,Beschreibung,Eingehende Vorgangsverknüpfung (Blocks),Ausgehende Vorgangsverknüpfung (Blockiert),Benutzerdefinierte Felder (Startdatum)",
            "Aufgabe,Fertig,Wird nicht erledigt,Zu erledigen,Hoch,7. Februar 2026 17:58 Uhr",
        ),
        (
            "Résumé,Clé de ticket,Type de ticket,État,Priorité,Résolution,Date d'échéance,Description,Lien du ticket entrant (Blocks),Lien de ticket sortant (Blocks),Champs personnalisés (Start date)",
            "Tâche,Terminé(e),Ne sera pas fait,A faire,Élevée,07/févr./26 5:58 PM",
        ),
        (
            "Resumen,Clave de incidencia,Tipo de Incidencia,Estado,Prioridad,Resolución,Fecha de vencimiento,Descripción,Enlace de incidencia entrante (Blocks),Enlace de incidencia saliente (Blocks),Campo personalizado (Fecha de inicio)",
            "Tarea,Finalizada,No se hará,Por hacer,Alta,7 de febrero de 2026 5:58 p. m.",
        ),
        (
            "Resumo,Chave da item,Tipo de item,Status,Prioridade,Resolução,Data limite,Descrição,Link de item interno (Blocks),Link de item de saída (Blocks),Campo personalizado (Start date)",
            "Tarefa,Concluído,Não será feito,Tarefas pendentes,Alta,07/fev/26 5:58 PM",
        ),
        (
            "Riepilogo,Chiave ticket,Tipo ticket,Stato,Priorità,Risoluzione,Data di scadenza,Descrizione,Collegamento ticket in entrata (Blocks),Collegamento ticket in uscita (Blocks),Campo personalizzato (Data di inizio)",
            "Attività,Completata,Non verrà fatto,Da completare,Alta,07/feb/26 17:58",
        ),
        (
            "Samenvatting,Issuecode,Issuetype,Status,Prioriteit,Oplossing,Vervaldatum,Beschrijving,Inkomende issuelink (Blocks),Uitgaande issuelink (Blocks),Aangepast veld (Startdatum)",
            "Taak,Gereed,Wordt niet gedaan,Nog te doen,Hoog,07/feb./26 5:58 p.m.",
        ),
        (
            "Тема,Ключ проблемы,Тип задачи,Статус,Приоритет,Решение,Срок исполнения,Описание,Входящая связь задачи (Блокирует),Исходящая связь задачи (Blocks),Пользовательское поле (Дата начала)",
            "Задача,Готово,Не будет выполнено,К выполнению,Высокий,07/фев/26 5:58 PM",
        ),
        (
            "Podsumowanie,Klucz zgłoszenia,Typ zgłoszenia,Status,Priorytet,Rozwiązanie,Termin,Opis,Wewnętrzne łącze do zgłoszenia (Blocks),Zewnętrzne łącze do zgłoszenia (Blocks),Pole niestandardowe (Start date)",
            "Zadanie,Gotowe,Nie zostanie zrobione,Do zrobienia,Wysoki,07/lut/26 5:58 PM",
        ),
        (
            "要約,課題キー,課題タイプ,ステータス,優先度,解決状況,期限,説明,内向きの課題リンク (Blocks),外向きの課題リンク (Blocks),カスタムフィールド (開始日)",
            "タスク,完了,対応しない,未着手,高,07/2月/26 5:58 午後",
        ),
        (
            "概要,问题关键字,问题类型,状态,优先级,解决结果,到期日,描述,向内的问题链接（Blocks）,向外的问题链接（Blocks）,自定义字段（开始日期）",
            "任务,已完成,不予处理,待办,高,07/二月/26 5:58 下午",
        ),
        (
            "요약,이슈 키,이슈 유형,상태,우선 순위,해결,기한,설명,내부 이슈 링크 (Blocks),외부 이슈 링크 (Blocks),사용자 정의 필드 (시작 날짜)",
            "작업,완료,하지 않음,해야 할 일,높음,2026. 2. 7. 오후 5:58",
        ),
    ];
    for (header, words) in exports {
        let [task, done, wont, todo, high, date] = words.split(',').collect::<Vec<_>>()[..] else {
            panic!("{words}")
        };
        let batch = read(format!(
            "{header}\na,P-1,{task},{done},,{done},,Text,,P-3,\nb,P-2,{task},{done},,{wont},,,,,\n\
             c,P-3,{task},{todo},{high},,{date},,P-2,,{date}\n"
        ));
        let [a, b, c] = &batch.items[..] else { panic!("{header}") };
        assert_eq!((batch.format, &*a.body), (Format::Jira, "Text"), "{header}");
        assert_eq!(brief(&batch)[0], "P-1 a, done", "{header}");
        assert_eq!(b.status, Status::Cancelled, "{header}");
        let expected = "P-3 c, high, after P-2, after P-1, at 2026-02-07T16:58:00Z";
        assert_eq!(brief(&batch)[2], expected, "{header}");
        assert_eq!(c.not_before, "2026-02-07T16:58Z".parse().ok(), "{header}");
        assert!(batch.report.left_out.is_empty() && batch.report.unused_fields.is_empty());
    }
}

#[test]
fn jiras_category_counts_before_the_status() {
    let batch = read(
        "Summary,Issue key,Status,Resolved,Status Category,Custom field (Flagged),Custom field (Owner),\
         Outward issue link (Dependency),Lateral issue link (Blocks)\n\
         a,P-1,Implemented,,In Progress,,Ada,P-2,P-3\n\
         b,P-2,In Review,,Done,,,,\n\
         c,P-3,Rejected,,Done,,,,\n\
         d,P-4,Open,01/Mar/26 9:00 AM,,Impediment,,,\n",
    );
    assert_eq!(
        brief(&batch),
        ["P-1 a, #implemented, after P-2", "P-2 b, done", "P-3 c, cancelled", "P-4 d"]
    );
    assert_eq!(batch.items[3].parked.as_deref(), Some("flagged: Impediment"));
    assert_reports(&batch, &["became open, by its status category", "(Owner)", "Lateral"]);
}

#[test]
fn asana_goes_by_completion_and_finds_rows_by_name() {
    let batch = read(
        "Task ID,Completed At,Last Modified,Name,Section/Column,Start Date,Parent task,\
         Blocked By (Dependencies),Blocking (Dependencies),Status\n\
         1001,2026-03-02,,\"Plan, then buy\",Doing,,,,,In Progress\n\
         1002,,,Launch,Done,,,,,Done\n\
         1003,,,Check,,,Launch,\"Plan, then buy, Launch (1002)\",,\n\
         1004,,,Launch,,2026-04-01,,,1003,\n\
         1005,,,Check,,,Launch,,,\n",
    );
    assert_eq!((batch.format.name(), batch.format.source()), ("asana", "csv"));
    assert_eq!(
        brief(&batch),
        [
            "1001 Plan, then buy, done, #section:Doing, ended 2026-03-01T23:00:00Z",
            "1002 Launch, #done, #section:Done",
            "1003 Check, in 1002, after 1001, after 1002, after 1004",
            "1004 Launch",
            "1005 Check, in 1004",
        ]
    );
    assert_eq!(batch.items[3].not_before, "2026-03-31T22:00Z".parse().ok());

    let old = read("Task ID,Completed At,Last Modified,Name\n1,,,Ideas:\n2,,,a\n");
    assert_eq!(brief(&old), ["2 a"]);
    assert_reports(&old, &["Headings of sections"]);
}

#[test]
fn an_id_that_earlier_releases_passed_over_finds_rows_but_is_no_key() {
    let batch = read("gid,name,completed,parent,Status\n7,a,true,,To Do\n8,b,false,7,To Do\n");
    assert_eq!(brief(&batch), ["_ a, done", "_ b, in af63dc4c8601ec8c"]);
}

#[test]
fn trello_goes_by_list_tick_and_archive() {
    let batch = read(
        "Card ID,Card Name,Card Description,Labels,Members,List Name,Board Name,Archived,Due Complete\n\
         c1,a,Text,\"Shop (green), (red), Size (XL)\",ada,To Do,,false,false\n\
         c2,b,,,,Done 🎉,Web,false,false\n\
         c3,c,,,,Done (March),,true,false\n\
         c4,d,,,,Doing,,false,true\n\
         c5,e,,,,To Do,,true,false\n\
         c6,f,,,,Nearly done,,false,false\n",
    );
    assert_eq!((batch.format, &*batch.items[0].body), (Format::Trello, "Text"));
    assert_eq!(
        brief(&batch),
        [
            "c1 a, #Shop, #red, #Size (XL), for ada",
            "c2 b, done, #board:Web",
            "c3 c, done, #list:Done (March), #archived",
            "c4 d, done",
            "c5 e, cancelled, #archived",
            "c6 f, #list:Nearly done",
        ]
    );
    assert_reports(&batch, &["does not finish its cards"]);
    assert!(read("Card Name,List Name\na,Icebox").items[0].parked.is_some());
    let scripted = read("id,name,closed,due_complete\n1,a,true,false\n");
    assert_eq!(brief(&scripted), ["1 a, cancelled, #archived"]);
}

#[test]
fn linear_and_github_keep_their_links() {
    let linear = read(
        "ID,Team,Title,Status,Cycle Number,Cycle Name,Completed,Blocked by\n\
         W-1,Web,a,Testing,1,Spring,2026-03-02T10:00:00Z,\nW-2,Web,b,Todo,,,,\"W-1, W-3\"\n",
    );
    assert_eq!(
        brief(&linear),
        ["W-1 a, done, #sprint:Spring, ended 2026-03-02T10:00:00Z", "W-2 b, after W-1, after W-3"]
    );
    let url = "https://example.com/o/r/issues";
    let github =
        read(format!("Title\tURL\tAssignees\tParent issue\na\t{url}/1\nb\t{url}/2\t\t{url}/1"));
    assert_eq!(brief(&github), ["1 a", "2 b, in 1"]);
}
